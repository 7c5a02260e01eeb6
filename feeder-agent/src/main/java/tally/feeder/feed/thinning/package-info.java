/** Decides how many bytes may be sealed, and which receptions are kept when not all fit. */
@NullMarked
package tally.feeder.feed.thinning;

import org.jspecify.annotations.NullMarked;

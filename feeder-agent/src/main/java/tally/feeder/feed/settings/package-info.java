/** What the owner can set for the feeder. */
@NullMarked
package tally.feeder.feed.settings;

import org.jspecify.annotations.NullMarked;

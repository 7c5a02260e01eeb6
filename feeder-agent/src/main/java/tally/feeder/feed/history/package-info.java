/** Counts a station's days while it runs, and shows them. */
@NullMarked
package tally.feeder.feed.history;

import org.jspecify.annotations.NullMarked;

/** The feeder. Start reading at {@link tally.feeder.feed.Feeder#poll}. */
@NullMarked
package tally.feeder.feed;

import org.jspecify.annotations.NullMarked;

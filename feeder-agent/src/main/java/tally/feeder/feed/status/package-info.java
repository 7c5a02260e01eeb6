/** What the feeder reports about itself. */
@NullMarked
package tally.feeder.feed.status;

import org.jspecify.annotations.NullMarked;

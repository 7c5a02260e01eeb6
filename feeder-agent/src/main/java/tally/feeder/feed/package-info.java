/** The feeder put together: sources, batches and relays on one loop. */
@NullMarked
package tally.feeder.feed;

import org.jspecify.annotations.NullMarked;

/** The feeder put together: sources, batches and relays on one loop. */
@NullMarked
package tally.feeder.daemon;

import org.jspecify.annotations.NullMarked;

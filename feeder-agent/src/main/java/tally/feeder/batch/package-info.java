/** Receptions to signed batches: the ceiling, sealing, and the backlog that relays read from. */
@NullMarked
package tally.feeder.batch;

import org.jspecify.annotations.NullMarked;

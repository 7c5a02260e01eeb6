/** Seals receptions into signed batches, and keeps those until the relays have them. */
@NullMarked
package tally.feeder.feed.batch;

import org.jspecify.annotations.NullMarked;

/** Delivers batches to the chosen relays: sessions, pacing, retries and the count of what each relay got. */
@NullMarked
package tally.feeder.feed.relay;

import org.jspecify.annotations.NullMarked;

/** Delivery to the chosen relays: sessions, pacing, retries and what each was sent. */
@NullMarked
package tally.feeder.relay;

import org.jspecify.annotations.NullMarked;

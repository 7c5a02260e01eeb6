/** Feeding relays: sessions, what outlives them, and the choice of relays from the owner's names and from hints. */
@NullMarked
package tally.feeder.relay;

import org.jspecify.annotations.NullMarked;

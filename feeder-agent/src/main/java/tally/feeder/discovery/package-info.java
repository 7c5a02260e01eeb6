/** The relays that relays suggest, and the choice of which to feed. */
@NullMarked
package tally.feeder.discovery;

import org.jspecify.annotations.NullMarked;

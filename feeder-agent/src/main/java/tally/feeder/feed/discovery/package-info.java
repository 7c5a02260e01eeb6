/** Remembers the relays that relays suggest, and chooses which ones to feed. */
@NullMarked
package tally.feeder.feed.discovery;

import org.jspecify.annotations.NullMarked;

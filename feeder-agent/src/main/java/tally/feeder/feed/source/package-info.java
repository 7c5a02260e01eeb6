/** Keeps a receiver open, and decides which of its receptions this antenna has heard itself. */
@NullMarked
package tally.feeder.feed.source;

import org.jspecify.annotations.NullMarked;

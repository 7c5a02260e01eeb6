/** A small version 1 endpoint: verifies feeders, and serves their receptions to local decoders. */
@NullMarked
package tally.feeder.sink;

import org.jspecify.annotations.NullMarked;

/** Serves verified receptions to local decoders, at the pace at which they were heard. */
@NullMarked
package tally.feeder.sink.live;

import org.jspecify.annotations.NullMarked;

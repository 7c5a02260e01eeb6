/** Tally wire version 1: the only code that encodes or decodes the protocol, or calls a cryptographic library. */
@NullMarked
package tally.feeder.wire;

import org.jspecify.annotations.NullMarked;

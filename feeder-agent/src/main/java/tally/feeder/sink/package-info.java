/** The endpoint: it admits feeders, verifies their batches, and hands those to its outputs and its archive. */
@NullMarked
package tally.feeder.sink;

import org.jspecify.annotations.NullMarked;

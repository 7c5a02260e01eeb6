/** Dialling, accepting, and Noise connections with their deadlines. */
@NullMarked
package tally.feeder.runtime.net;

import org.jspecify.annotations.NullMarked;

/** The loop's world on Linux: the selector, its sockets, memory and signals. */
@NullMarked
package tally.feeder.host;

import org.jspecify.annotations.NullMarked;

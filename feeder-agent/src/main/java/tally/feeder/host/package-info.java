/** All that touches Linux: the selector, clocks, randomness, DNS, serial ports, files and systemd. */
@NullMarked
package tally.feeder.host;

import org.jspecify.annotations.NullMarked;

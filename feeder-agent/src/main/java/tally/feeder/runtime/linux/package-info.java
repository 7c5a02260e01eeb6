/** The real host: sockets, serial ports, files, users, signals and helper threads. */
@NullMarked
package tally.feeder.runtime.linux;

import org.jspecify.annotations.NullMarked;

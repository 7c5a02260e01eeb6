/** A simulated receiver, the feeder and a sink in one process. */
@NullMarked
package tally.feeder.cli.demo;

import org.jspecify.annotations.NullMarked;

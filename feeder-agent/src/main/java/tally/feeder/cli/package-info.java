/** The commands: their flags, files, output and exit codes. */
@NullMarked
package tally.feeder.cli;

import org.jspecify.annotations.NullMarked;

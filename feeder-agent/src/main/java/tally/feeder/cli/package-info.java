/** The commands and their flags. */
@NullMarked
package tally.feeder.cli;

import org.jspecify.annotations.NullMarked;

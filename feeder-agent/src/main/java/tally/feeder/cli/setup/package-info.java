/** The interview of {@code setup}, and the checks that it shares with {@code check}. */
@NullMarked
package tally.feeder.cli.setup;

import org.jspecify.annotations.NullMarked;

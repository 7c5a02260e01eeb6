/** The interview of setup, and the checks that it shares with check. */
@NullMarked
package tally.feeder.setup;

import org.jspecify.annotations.NullMarked;

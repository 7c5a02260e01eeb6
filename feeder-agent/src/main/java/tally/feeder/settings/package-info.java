/** Text, from a file or from flags, to validated and immutable settings. */
@NullMarked
package tally.feeder.settings;

import org.jspecify.annotations.NullMarked;

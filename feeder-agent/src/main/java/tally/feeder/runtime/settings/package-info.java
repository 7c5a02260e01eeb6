/** Reads settings from a file, variables and flags, and edits a settings file in place. */
@NullMarked
package tally.feeder.runtime.settings;

import org.jspecify.annotations.NullMarked;

/** Receiver bytes to receptions and back: BEAST frames, AVR text and dump978's lines. */
@NullMarked
package tally.feeder.beast;

import org.jspecify.annotations.NullMarked;

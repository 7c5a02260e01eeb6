/** Reads and writes the records of one archive file. */
@NullMarked
package tally.feeder.archive.format;

import org.jspecify.annotations.NullMarked;

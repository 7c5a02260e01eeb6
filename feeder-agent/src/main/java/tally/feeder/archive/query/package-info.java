/** Answers questions to an archive, which is what {@code verify} does. */
@NullMarked
package tally.feeder.archive.query;

import org.jspecify.annotations.NullMarked;

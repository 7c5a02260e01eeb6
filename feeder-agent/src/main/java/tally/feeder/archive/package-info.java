/** The sink's archive: writing it, and verifying it. */
@NullMarked
package tally.feeder.archive;

import org.jspecify.annotations.NullMarked;

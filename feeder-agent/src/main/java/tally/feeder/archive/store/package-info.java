/** Keeps a sink's archive on disk: it writes files, packs finished ones and deletes the oldest. */
@NullMarked
package tally.feeder.archive.store;

import org.jspecify.annotations.NullMarked;

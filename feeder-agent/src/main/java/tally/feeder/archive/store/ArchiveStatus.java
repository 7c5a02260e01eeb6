package tally.feeder.archive.store;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;

/**
 * The archive at one moment.
 *
 * @param lostBatches the batches that were verified and served, but not archived
 * @param sizeBytes the size of all its files, as last counted
 */
public record ArchiveStatus(
        Path folder, @Nullable Problem problem, long batches, long bytes, long lostBatches, long sizeBytes) {}

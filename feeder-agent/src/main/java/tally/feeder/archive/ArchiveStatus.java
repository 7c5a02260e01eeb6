package tally.feeder.archive;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Problem;

/**
 * The archive at one moment.
 *
 * @param lostBatches verified and served, but not archived
 * @param sizeBytes of all its files, as last counted
 */
public record ArchiveStatus(
        Path folder, @Nullable Problem problem, long batches, long bytes, long lostBatches, long sizeBytes) {}

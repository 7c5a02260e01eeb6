package tally.feeder.verify;

import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveEntry;
import tally.feeder.wire.VerifiedBatch;

/**
 * A batch that has verified and fits its chain.
 *
 * @param info the receiver info before it in its file
 */
public record ArchivedBatch(VerifiedBatch batch, ArchiveEntry.@Nullable Info info) {}

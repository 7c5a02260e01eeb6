package tally.feeder.verify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import tally.feeder.wire.PublicKey;

/** Checks every signature and chain in a set of archive files. It needs no key and no settings. */
public final class Verifier {
    private final Faults faults = new Faults();
    private final ChainIndex chains = new ChainIndex();
    private final Map<PublicKey, FeederTotals> totals = new LinkedHashMap<>();
    private final ArchiveFiles files;
    private final IntConsumer progress;
    private long bytesRead;

    /** {@code progress} is told the percentage that is done. */
    public Verifier(List<Path> paths, IntConsumer progress) {
        this.progress = progress;
        files = new ArchiveFiles(paths, faults);
    }

    /** {@code output} gets each batch that verified, once. */
    public VerifyReport run(Consumer<ArchivedBatch> output) {
        for (String folderName : files.folderNames()) {
            VerifiedBatches batches = new VerifiedBatches(files.of(folderName), chains, faults, this::advance);
            for (ArchivedBatch batch = batches.next(); batch != null; batch = batches.next()) {
                totals.computeIfAbsent(batch.batch().key(), key -> new FeederTotals())
                        .add(batch);
                output.accept(batch);
            }
        }
        List<VerifyReport.Feeder> feeders = new ArrayList<>();
        totals.forEach((key, each) -> feeders.add(each.report(key, chains.countsOf(key))));
        return faults.report(feeders);
    }

    private void advance(long bytes) {
        bytesRead += bytes;
        progress.accept((int) Math.min(100, 100 * bytesRead / Math.max(1, files.totalBytes())));
    }
}

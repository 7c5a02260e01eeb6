package tally.feeder.verify;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Checks every signature and chain in what is selected from a set of archive files. It needs no key and no settings. */
public final class Verifier {
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    /** A folder's next batch. */
    private record Head(ArchivedBatch batch, long startMillis, VerifiedBatches rest) {}

    private final Faults faults = new Faults();
    private final ChainIndex chains = new ChainIndex();
    private final Map<PublicKey, FeederTotals> totals = new LinkedHashMap<>();
    private final Selection selection;
    private final ArchiveFiles files;
    private final IntConsumer progress;
    private long bytesRead;

    /** {@code progress} is told the percentage that is done. */
    public Verifier(List<Path> paths, Selection selection, IntConsumer progress) {
        this.selection = selection;
        this.progress = progress;
        files = new ArchiveFiles(paths, selection, faults);
    }

    /** The report on all that these paths hold. */
    public static VerifyReport verify(Path... paths) throws IOException {
        return new Verifier(List.of(paths), Selection.ALL, percent -> {}).run(Output.NONE);
    }

    /** {@code output} gets each selected batch that verified, once. Only it can throw. */
    public VerifyReport run(Output output) throws IOException {
        ExecutorService workers = Executors.newFixedThreadPool(THREADS);
        try {
            VerifiedBatches.Context context = new VerifiedBatches.Context(selection, faults, workers, this::advance);
            Collection<List<ArchiveFiles.Folder>> groups = files.byName();
            for (List<ArchiveFiles.Folder> group : output.needsOrderOfTime()
                    ? List.of(groups.stream().flatMap(List::stream).toList())
                    : groups) {
                merge(group, context, output);
            }
            output.finish();
        } finally {
            workers.shutdownNow();
        }
        List<VerifyReport.Feeder> feeders = new ArrayList<>();
        totals.forEach((key, each) -> feeders.add(each.report(key, chains)));
        return faults.report(feeders);
    }

    private void merge(List<ArchiveFiles.Folder> folders, VerifiedBatches.Context context, Output output)
            throws IOException {
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparingLong(Head::startMillis));
        boolean alone = folders.size() == 1;
        for (ArchiveFiles.Folder folder : folders) {
            pull(
                    new VerifiedBatches(
                            context, folder.name(), files.filesOf(folder), Math.max(1, 3 * THREADS / folders.size())),
                    alone,
                    heads);
        }
        for (Head head = heads.poll(); head != null; head = heads.poll()) {
            take(head, output);
            pull(head.rest(), alone, heads);
        }
    }

    private static void pull(VerifiedBatches from, boolean alone, Queue<Head> heads) {
        ArchivedBatch next = from.next();
        if (next != null) {
            heads.add(new Head(next, alone ? 0 : next.startMillis(), from));
        }
    }

    private void take(Head head, Output output) throws IOException {
        VerifiedBatch batch = head.batch().batch();
        boolean isNew;
        try {
            isNew = chains.add(batch);
        } catch (ProtocolException e) {
            head.rest().fault(String.valueOf(e.getMessage()));
            return;
        }
        FeederTotals feeder = totals.computeIfAbsent(batch.key(), key -> new FeederTotals(selection));
        if (isNew) {
            feeder.add(head.batch());
            output.accept(head.batch());
        } else {
            feeder.addRepeat();
        }
    }

    private void advance(long bytes) {
        bytesRead += bytes;
        progress.accept((int) Math.min(100, 100 * bytesRead / Math.max(1, files.totalBytes())));
    }
}

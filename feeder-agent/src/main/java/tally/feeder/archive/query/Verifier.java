package tally.feeder.archive.query;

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
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.runtime.log.Format;
import tally.feeder.wire.PublicKey;

/**
 * Checks every signature and chain in what is selected from a set of archive files. It needs no key and no settings.
 */
public final class Verifier {
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    /** Each gap, boot and jump of a clock takes memory. */
    private static final int MAX_STRETCHES = 200_000;

    /**
     * The lanes that are read side by side share this many bytes for looking ahead. It holds two minutes of 30 busy
     * feeders.
     */
    private static final long MAX_HELD_BYTES = 192 << 20;

    /** A lane's next batch, and a time before which neither it nor a later one has a reception. */
    private record Head(ArchivedBatch batch, long earliestMillis, DatedBatches rest) {}

    private record Lane(String folderName, List<ReadingPlan.Piece> pieces, TimeSpan times) {}

    private final FaultList faults = new FaultList();
    private final ChainIndex chains = new ChainIndex();
    private final Map<PublicKey, FeederTotals> totals = new LinkedHashMap<>();
    private final Selection selection;
    private final ArchiveFiles files;
    private final IntConsumer progress;
    private long bytesRead;
    private long stretches;

    /** {@code progress} is told the percentage that is done. */
    public Verifier(List<Path> paths, Selection selection, IntConsumer progress) {
        this.selection = selection;
        this.progress = progress;
        files = new ArchiveFiles(paths, selection, faults);
    }

    /** Returns the report on all that these paths hold. */
    public static VerifyReport verify(Path... paths) throws IOException {
        return new Verifier(List.of(paths), Selection.ALL, percent -> {}).run(Export.NONE);
    }

    /** Hands each batch that verified to {@code output}, once. Only that can throw. */
    public VerifyReport run(Export output) throws IOException {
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
        totals.forEach((key, each) -> feeders.add(each.report(key)));
        return faults.report(
                feeders,
                totals.values().stream()
                        .flatMap(each -> each.sinks().stream())
                        .distinct()
                        .limit(FaultList.MAX_LISTED)
                        .toList());
    }

    private void merge(List<ArchiveFiles.Folder> folders, VerifiedBatches.Context context, Export output)
            throws IOException {
        List<Lane> lanes = new ArrayList<>();
        for (ArchiveFiles.Folder folder : folders) {
            ReadingPlan plan = files.planFor(folder);
            plan.lanes().forEach(pieces -> lanes.add(new Lane(folder.name(), pieces, plan.times())));
        }
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparingLong(Head::earliestMillis));
        for (Lane lane : lanes) {
            VerifiedBatches verified = new VerifiedBatches(
                    context, lane.folderName(), lane.pieces(), lane.times(), Math.max(1, 3 * THREADS / lanes.size()));
            pull(new DatedBatches(verified, MAX_HELD_BYTES / lanes.size()), heads);
        }
        for (Head head = heads.poll(); head != null; head = heads.poll()) {
            output.reached(head.earliestMillis());
            take(head.batch(), output);
            pull(head.rest(), heads);
        }
        totals.values().forEach(FeederTotals::settle);
    }

    private static void pull(DatedBatches from, Queue<Head> heads) {
        ArchivedBatch next = from.next();
        if (next != null) {
            heads.add(new Head(next, Math.min(next.startMillis(), from.earliestMillis()), from));
        }
    }

    private void take(ArchivedBatch archived, Export output) throws IOException {
        boolean isNew;
        try {
            if (stretches >= MAX_STRETCHES) {
                throw new ProtocolException(
                        "more than " + Format.count(MAX_STRETCHES) + " gaps and boots; verify a shorter time");
            }
            isNew = chains.add(archived.batch());
        } catch (ProtocolException e) {
            faults.add(archived.file(), archived.offset(), String.valueOf(e.getMessage()));
            return;
        }
        FeederTotals feeder = totals.computeIfAbsent(archived.batch().key(), key -> new FeederTotals(selection));
        if (isNew) {
            stretches -= feeder.stretches();
            feeder.add(archived);
            stretches += feeder.stretches();
            output.accept(archived);
        } else if (archived.isIn(selection)) {
            feeder.addRepeat();
        }
    }

    private void advance(long bytes) {
        bytesRead += bytes;
        progress.accept((int) Math.min(100, 100 * bytesRead / Math.max(1, files.totalBytes())));
    }
}

package tally.feeder.verify;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.BoundedMap;
import tally.feeder.problem.Format;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Checks batches against their neighbours in the chain, in whatever order they come, in bounded memory. */
final class ChainIndex {
    /** Half a day of one feeder. A batch that comes again is compared with these. */
    private static final int MAX_RECENT = 50_000;
    /** Each gap and each boot begins one. */
    private static final int MAX_RUNS = 200_000;

    /** Batches that follow each other without a gap. */
    private static final class Run {
        final long first;
        final long firstMillis;
        final byte[] predecessor;
        long last;
        long lastMillis;
        byte[] lastHash;

        Run(VerifiedBatch batch) {
            first = batch.sequence();
            firstMillis = batch.wallMillis();
            predecessor = batch.predecessor();
            last = first;
            lastMillis = firstMillis;
            lastHash = batch.hash();
        }

        void extendTo(Run later) {
            last = later.last;
            lastMillis = later.lastMillis;
            lastHash = later.lastHash;
        }
    }

    /** One boot's runs, by their first sequence. */
    private static final class Boot {
        final TreeMap<Long, Run> runs = new TreeMap<>();
    }

    private record BatchId(Boot boot, long sequence) {}

    private final Map<PublicKey, Map<Long, Boot>> feeders = new HashMap<>();
    private final Map<BatchId, byte[]> recent = new BoundedMap<>(MAX_RECENT);
    private int runCount;

    /**
     * Returns false for an exact repeat.
     *
     * @throws ProtocolException if the batch contradicts another
     */
    boolean add(VerifiedBatch batch) throws ProtocolException {
        if (runCount >= MAX_RUNS) {
            throw new ProtocolException(
                    "more than " + Format.count(MAX_RUNS) + " gaps and boots; verify a shorter time");
        }
        Boot boot = feeders.computeIfAbsent(batch.key(), key -> new HashMap<>())
                .computeIfAbsent(batch.boot(), id -> new Boot());
        Map.Entry<Long, Run> floor = boot.runs.floorEntry(batch.sequence());
        Run before = floor == null ? null : floor.getValue();
        if (before != null && batch.sequence() <= before.last) {
            requireSame(
                    batch,
                    batch.sequence() == before.last
                            ? before.lastHash
                            : recent.get(new BatchId(boot, batch.sequence())));
            return false;
        }
        link(batch, boot, before != null && before.last == batch.sequence() - 1 ? before : null);
        recent.put(new BatchId(boot, batch.sequence()), batch.hash());
        return true;
    }

    int boots(PublicKey key) {
        return feeders.getOrDefault(key, Map.of()).size();
    }

    /** In the order of time. What lies before the first batch that is there is no gap. */
    List<VerifyReport.Gap> gaps(PublicKey key) {
        List<Boot> boots = new ArrayList<>(feeders.getOrDefault(key, Map.of()).values());
        // By their ends, since a boot may begin before its clock is set.
        boots.sort(Comparator.comparingLong(boot -> boot.runs.lastEntry().getValue().lastMillis));
        List<VerifyReport.Gap> gaps = new ArrayList<>();
        Run before = null;
        for (Boot boot : boots) {
            long next = 0;
            for (Run run : boot.runs.values()) {
                if (before != null && (run.first > next || run.firstMillis > before.lastMillis)) {
                    gaps.add(new VerifyReport.Gap(
                            before.lastMillis, Math.max(before.lastMillis, run.firstMillis), run.first - next));
                }
                before = run;
                next = run.last + 1;
            }
        }
        return gaps;
    }

    private static void requireSame(VerifiedBatch batch, byte @Nullable [] known) throws ProtocolException {
        if (known == null) {
            throw new ProtocolException(
                    "a second copy of a batch, too far from the first to be compared; keep a feeder's files in folders named by its key");
        } else if (!Arrays.equals(known, batch.hash())) {
            throw new ProtocolException("two different batches under one sequence number");
        }
    }

    private void link(VerifiedBatch batch, Boot boot, @Nullable Run before) throws ProtocolException {
        Run after = boot.runs.get(batch.sequence() + 1);
        if ((before != null && !batch.follows(before.lastHash))
                || (after != null && !Arrays.equals(after.predecessor, batch.hash()))) {
            throw new ProtocolException("a batch that does not fit its neighbour in the chain");
        }
        Run run = new Run(batch);
        if (after != null) {
            run.extendTo(after);
            boot.runs.remove(after.first);
            runCount--;
        }
        if (before != null) {
            before.extendTo(run);
        } else {
            boot.runs.put(run.first, run);
            runCount++;
        }
    }
}

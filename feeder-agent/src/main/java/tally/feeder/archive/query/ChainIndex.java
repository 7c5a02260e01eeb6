package tally.feeder.archive.query;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.wire.ChainLink;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Checks batches against their neighbours in the chain, in whatever order they come, in bounded memory. */
final class ChainIndex {
    /** A batch that comes again is compared with this many recent ones, which is half a day of one feeder. */
    private static final int MAX_RECENT = 50_000;

    /** Batches that follow each other without a gap. */
    private static final class Run {
        final ChainLink first;
        ChainLink last;

        Run(ChainLink link) {
            first = link;
            last = link;
        }
    }

    /** One boot's runs, by their first sequence. */
    private static final class Boot {
        final TreeMap<Long, Run> runs = new TreeMap<>();
    }

    private record BatchId(Boot boot, long sequence) {}

    private final Map<PublicKey, Map<Long, Boot>> feeders = new HashMap<>();
    private final Map<BatchId, ChainLink> recent = new BoundedMap<>(MAX_RECENT);

    /**
     * Returns false for an exact repeat.
     *
     * @throws ProtocolException if the batch contradicts another
     */
    boolean add(VerifiedBatch batch) throws ProtocolException {

        Boot boot = feeders.computeIfAbsent(batch.key(), key -> new HashMap<>())
                .computeIfAbsent(batch.boot(), id -> new Boot());
        Map.Entry<Long, Run> floor = boot.runs.floorEntry(batch.sequence());
        Run before = floor == null ? null : floor.getValue();
        ChainLink link = ChainLink.of(batch);
        BatchId id = new BatchId(boot, link.sequence());
        if (before != null && link.sequence() <= before.last.sequence()) {
            ChainLink known = link.sequence() == before.last.sequence() ? before.last : recent.get(id);
            if (known == null) {
                throw new ProtocolException(
                        "a second copy of a batch, too far from the first to be compared; keep a feeder's files in folders named by its key");
            }
            link.requireFits(known);
            return false;
        }
        join(new Run(link), boot, before != null && before.last.sequence() == link.sequence() - 1 ? before : null);
        recent.put(id, link);
        return true;
    }

    private void join(Run run, Boot boot, @Nullable Run before) throws ProtocolException {
        Run after = boot.runs.get(run.first.sequence() + 1);
        if (before != null) {
            run.first.requireFits(before.last);
        }
        if (after != null) {
            run.first.requireFits(after.first);
            run.last = after.last;
            boot.runs.remove(after.first.sequence());
        }
        if (before != null) {
            before.last = run.last;
        } else {
            boot.runs.put(run.first.sequence(), run);
        }
    }
}

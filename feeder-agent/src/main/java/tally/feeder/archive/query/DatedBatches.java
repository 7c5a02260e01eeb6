package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Receipt;
import tally.feeder.wire.ReceptionAges;

/**
 * Holds each batch of a lane back until the next two minutes have been read. Those tell when its receptions were
 * heard, and bring its receipt.
 *
 * <p>A batch can be sealed long after its receptions were heard, but never before. So the least difference between a
 * stated time and a counter is the truest, and a burst from a stalled source keeps its times.
 */
final class DatedBatches {
    static final long AHEAD_MILLIS = 2 * MINUTE;

    /**
     * A counter that was silent for longer may have paused or jumped, so nothing is concluded across such a silence.
     */
    private static final long MAX_PAUSE_MILLIS = 10 * SECOND;

    /** A feeder at its highest ceiling seals fewer batches in two minutes. */
    private static final int MAX_HELD = 4096;

    /** A batch that waits for its receipt, and the file in which it lies. */
    private record Waiting(BatchTimes times, Path file) {}

    private final VerifiedBatches source;
    private final long maxBytes;
    private final Deque<ArchivedBatch> held = new ArrayDeque<>();

    /** These are the held batches with a counter that the next batch's counter can still be compared with. */
    private final Deque<ArchivedBatch> comparable = new ArrayDeque<>();

    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private long heldBytes;
    private boolean ended;

    /** Past {@code maxBytes}, batches are handed over sooner. */
    DatedBatches(VerifiedBatches source, long maxBytes) {
        this.source = source;
        this.maxBytes = maxBytes;
    }

    /** Returns the next batch, or null at the end. */
    @Nullable
    ArchivedBatch next() {
        while (!ended
                && (held.size() < 2
                        || (heldBytes <= maxBytes
                                && held.size() < MAX_HELD
                                && isNear(
                                        held.getFirst().times(), held.getLast().times())))) {
            read();
        }
        ArchivedBatch first = held.poll();
        if (first != null) {
            heldBytes -= first.batch().signed().length;
            comparable.remove(first);
        }
        return first;
    }

    /** Returns a time before which no batch that is still held has a reception. */
    long earliestMillis() {
        long earliest = Long.MAX_VALUE;
        for (ArchivedBatch each : held) {
            earliest = Math.min(earliest, each.startMillis());
        }
        return earliest;
    }

    private void read() {
        ArchivedBatch previous = held.peekLast();
        ArchivedBatch next = source.next();
        if (previous != null && previous.receipt() != null) {
            cover(previous, previous.receipt().receipt());
        }
        boolean continues = previous != null && next != null && next.follows(previous);
        while (!waiting.isEmpty()
                && (next == null
                        || !continues
                        || waiting.size() >= MAX_HELD
                        || !isNear(waiting.getFirst().times(), next.times()))) {
            waiting.remove().times().settled = true;
        }
        if (next == null) {
            ended = true;
            return;
        }
        dateHeldBy(next, continues ? previous : null);
        waiting.add(new Waiting(next.times(), next.file()));
        held.add(next);
        heldBytes += next.batch().signed().length;
    }

    /**
     * Corrects the times of the held batches by the next one. {@code previous} is null if the chain breaks before
     * that.
     */
    private void dateHeldBy(ArchivedBatch next, @Nullable ArchivedBatch previous) {
        if (previous == null || next.batch().wallMillis() < previous.batch().wallMillis()) {
            comparable.clear();
        }
        if (previous != null && next.clock() == ClockClass.RADARCAPE_GPS.number() && previous.clock() != next.clock()) {
            held.forEach(earlier -> earlier.adoptGpsTime(next));
        }
        if (next.ages().hasDeclaredCounter()) {
            compareCounters(next);
        }
    }

    /**
     * A sink that crashed leaves batches without a receipt. The next run's receipt covers those only if it is on time,
     * since they were not late with it.
     */
    private void cover(ArchivedBatch own, Receipt receipt) {
        own.times().delayMillis = receipt.arrivedMillis() - own.batch().wallMillis();
        for (Waiting each : waiting) {
            if (each.file().equals(own.file()) || own.times().lateSeconds() == 0) {
                each.times().sink = receipt.sink();
                each.times().delayMillis = own.times().delayMillis;
            }
            each.times().settled = true;
        }
        waiting.clear();
    }

    private void compareCounters(ArchivedBatch next) {
        ArchivedBatch last = comparable.peekLast();
        if (last != null && !isSameCounter(last, next)) {
            comparable.clear();
        }
        for (Iterator<ArchivedBatch> back = comparable.descendingIterator(); back.hasNext(); ) {
            BatchTimes earlier = back.next().times();
            if (earlier.offsetMillis() <= next.times().offsetMillis() || !isNear(earlier, next.times())) {
                break;
            }
            earlier.shiftMillis += earlier.offsetMillis() - next.times().offsetMillis();
        }
        comparable.add(next);
    }

    private static boolean isSameCounter(ArchivedBatch last, ArchivedBatch next) {
        ReceptionAges ages = next.ages();
        return next.times().epoch == last.times().epoch
                && next.clock() == last.clock()
                && Math.abs(ages.firstCounterMillis() - last.times().counterMillis) <= MAX_PAUSE_MILLIS
                && (ages.spanMillis(false) <= MAX_PAUSE_MILLIS || ages.longestPauseMillis() <= MAX_PAUSE_MILLIS);
    }

    private static boolean isNear(BatchTimes one, BatchTimes other) {
        return Math.abs((double) other.statedMillis - (double) one.statedMillis) <= AHEAD_MILLIS;
    }
}

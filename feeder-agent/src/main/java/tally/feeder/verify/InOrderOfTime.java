package tally.feeder.verify;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;

/** Interleaves the selected receptions of all feeders by their times. It holds only the batches that overlap. */
final class InOrderOfTime implements Output {
    /** Several for each feeder that a sink takes. More only overlap if their times are wrong. */
    private static final int MAX_OPEN = 1024;

    private static final int OFFSET_BITS = 16;

    /** Is handed the receptions. */
    interface Receiver {
        void accept(ArchivedBatch from, Reception heard, long millis) throws IOException;
    }

    /** One batch's receptions, earliest first: each is its time from the start, and then where it lies. */
    private static final class Open {
        final ArchivedBatch batch;
        final long startMillis;
        final long[] receptions;
        int count;
        int next;

        Open(ArchivedBatch batch) {
            this.batch = batch;
            startMillis = batch.startMillis();
            receptions = new long[(int) batch.batch().count()];
            batch.forEachSelected((heard, millis) ->
                    receptions[count++] = (millis - startMillis) << OFFSET_BITS | Observations.startOf(heard));
            Arrays.sort(receptions, 0, count);
        }

        long nextMillis() {
            return startMillis + (receptions[next] >> OFFSET_BITS);
        }
    }

    private final Receiver receiver;
    private final Queue<Open> open = new PriorityQueue<>(Comparator.comparingLong(Open::nextMillis));
    private final Reception heard = new Reception();

    InOrderOfTime(Receiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public boolean needsOrderOfTime() {
        return true;
    }

    @Override
    public void accept(ArchivedBatch batch) throws IOException {
        Open added = new Open(batch);
        while (!open.isEmpty() && (open.element().nextMillis() < added.startMillis || open.size() >= MAX_OPEN)) {
            handOverOne();
        }
        if (added.count > 0) {
            open.add(added);
        }
    }

    @Override
    public void finish() throws IOException {
        while (!open.isEmpty()) {
            handOverOne();
        }
    }

    private void handOverOne() throws IOException {
        Open first = open.remove();
        Observations.read(
                first.batch.batch().signed(), (int) first.receptions[first.next] & ((1 << OFFSET_BITS) - 1), heard);
        receiver.accept(first.batch, heard, first.nextMillis());
        if (++first.next < first.count) {
            open.add(first);
        }
    }
}

package tally.feeder.archive.query;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;

/** Interleaves the selected receptions of all feeders by their times. It holds only the batches that overlap. */
final class InOrderOfTime implements Export {
    /** This is several batches for each feeder that a sink takes. More overlap only if their times are wrong. */
    private static final int MAX_OPEN = 1024;

    private static final int OFFSET_BITS = 16;

    /** Is handed the receptions of one batch. */
    interface Receiver {
        void accept(Reception heard, long millis) throws IOException;
    }

    /**
     * One batch's receptions, earliest first. Each number holds the time from the batch's start, and then where the
     * reception lies in the batch.
     */
    private static final class Open {
        final byte[] signed;
        final Receiver receiver;
        final long startMillis;
        final long[] receptions;
        int count;
        int next;

        Open(ArchivedBatch batch, Selection selection, Receiver receiver) {
            this.receiver = receiver;
            signed = batch.batch().signed();
            startMillis = batch.startMillis();
            receptions = new long[(int) batch.batch().count()];
            batch.forEach(
                    selection,
                    (heard, millis) ->
                            receptions[count++] = (millis - startMillis) << OFFSET_BITS | Observations.startOf(heard));
            Arrays.sort(receptions, 0, count);
        }

        long nextMillis() {
            return startMillis + (receptions[next] >> OFFSET_BITS);
        }
    }

    private final Selection selection;
    private final Function<ArchivedBatch, Receiver> receivers;
    private final Queue<Open> open = new PriorityQueue<>(Comparator.comparingLong(Open::nextMillis));
    private final Reception heard = new Reception();

    InOrderOfTime(Selection selection, Function<ArchivedBatch, Receiver> receivers) {
        this.selection = selection;
        this.receivers = receivers;
    }

    @Override
    public boolean needsOrderOfTime() {
        return true;
    }

    @Override
    public void reached(long millis) throws IOException {
        while (!open.isEmpty() && (open.element().nextMillis() < millis || open.size() >= MAX_OPEN)) {
            handOverUntil(millis);
        }
    }

    @Override
    public void accept(ArchivedBatch batch) {
        Open added = new Open(batch, selection, receivers.apply(batch));
        if (added.count > 0) {
            open.add(added);
        }
    }

    @Override
    public void finish() throws IOException {
        while (!open.isEmpty()) {
            handOverUntil(Long.MAX_VALUE);
        }
    }

    /**
     * Hands over the earliest reception, and those after it in its batch that come before this time and before any
     * other batch's.
     */
    private void handOverUntil(long millis) throws IOException {
        Open first = open.remove();
        long until = open.isEmpty()
                ? millis - 1
                : Math.min(millis - 1, open.element().nextMillis());
        do {
            Observations.read(first.signed, (int) first.receptions[first.next] & ((1 << OFFSET_BITS) - 1), heard);
            first.receiver.accept(heard, first.nextMillis());
        } while (++first.next < first.count && first.nextMillis() <= until);
        if (first.next < first.count) {
            open.add(first);
        }
    }
}

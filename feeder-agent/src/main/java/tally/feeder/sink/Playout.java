package tally.feeder.sink;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.NEVER;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.DecoderFormat;

/** One feeder's receptions of one band, encoded as a decoder reads them, each waiting for its time. */
final class Playout {
    /** Receptions leave in steps of this length. Two feeders' copies of a message stay much closer than two positions are. */
    static final long STEP_MILLIS = 50;
    /** A batch's own second, and what is left for jitter on the way. */
    private static final long DELAY_MILLIS = 1400;
    /** What a slice costs beside its bytes. */
    private static final int SLICE_BYTES = 64;

    /** What leaves in one step. It is {@code shared} unless it is only for the feeder's own outputs. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Slice(long dueAt, long staleAt, byte[] bytes, int receptions, boolean shared) {
        int heldBytes() {
            return bytes.length + SLICE_BYTES;
        }
    }

    private final boolean uat;
    private final Deque<Slice> slices = new ArrayDeque<>();
    // Of the slice that is being filled.
    private long dueAt = LONG_AGO;
    private int receptions;
    private int index;
    private long staleAt;
    private long heldBytes;

    Playout(boolean uat) {
        this.uat = uat;
    }

    /** {@code scratch} has room for a whole batch. What is overdue leaves at once, and the order never changes. */
    void add(Arrival arrival, boolean shared, ByteBuffer scratch, long now) {
        long sealedAt = now - arrival.lagMillis();
        staleAt = sealedAt + Arrival.STALE_MILLIS + STEP_MILLIS;
        index = 0;
        scratch.clear();
        arrival.batch().forEach(heard -> {
            long at = Math.max(now, sealedAt - (long) arrival.ages().millisOf(heard, index++) + DELAY_MILLIS);
            if (at >= dueAt + STEP_MILLIS) {
                cut(shared, scratch);
                dueAt = at - Math.floorMod(at, STEP_MILLIS);
            }
            if (DecoderFormat.belongs(heard, uat)) {
                DecoderFormat.write(heard, arrival.batch().wallMillis(), scratch);
                receptions++;
            }
        });
        cut(shared, scratch);
    }

    /** The next slice that is due by then, or null. */
    @Nullable
    Slice take(long until) {
        Slice next = slices.isEmpty() || slices.element().dueAt() > until ? null : slices.remove();
        heldBytes -= next == null ? 0 : next.heldBytes();
        return next;
    }

    /** Or NEVER. */
    long nextDueAt() {
        return slices.isEmpty() ? NEVER : slices.element().dueAt();
    }

    long heldBytes() {
        return heldBytes;
    }

    private void cut(boolean shared, ByteBuffer scratch) {
        if (receptions > 0) {
            slices.add(
                    new Slice(dueAt, staleAt, Arrays.copyOf(scratch.array(), scratch.position()), receptions, shared));
            heldBytes += slices.getLast().heldBytes();
        }
        receptions = 0;
        scratch.clear();
    }
}

package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.DecoderFormat;

/** One feeder's receptions of one band, encoded as a decoder reads them, each waiting for its turn. */
final class Playout {
    /**
     * Receptions leave in steps of this length. Two feeders' copies of a message stay much closer than two positions.
     */
    static final long STEP_MILLIS = 100;

    /** A slice costs this much memory beside its bytes. */
    private static final int SLICE_BYTES = 64;

    /** The receptions that leave in one step. */
    @SuppressWarnings("ArrayRecordComponent") // Slices are never compared.
    record Slice(long dueAt, long staleAt, byte[] bytes, int receptions) {
        int heldBytes() {
            return bytes.length + SLICE_BYTES;
        }
    }

    private final boolean uat;
    private final Deque<Slice> slices = new ArrayDeque<>();
    private long heldBytes;

    // These fields describe the batch that is being added, and the slice that is being filled from it.
    private long dueAt = LONG_AGO;
    private long staleAt;
    private int receptions;
    private int index;
    private int leftOut;

    Playout(boolean uat) {
        this.uat = uat;
    }

    /**
     * Queues a batch's receptions of this band in their order, and returns how many were left out as too late.
     *
     * @param lastTurn the turn of a reception of age 0. An older reception's turn is earlier by its age
     * @param toleranceMillis how long after its turn a reception may still leave
     * @param scratch a buffer with room for a whole batch
     */
    int add(Arrival arrival, long lastTurn, long toleranceMillis, ByteBuffer scratch, long now) {
        staleAt = now - arrival.lagMillis() + Arrival.STALE_MILLIS + STEP_MILLIS;
        index = 0;
        leftOut = 0;
        scratch.clear();
        arrival.batch().forEach(heard -> {
            long turn = lastTurn - (long) arrival.ages().millisOf(heard, index++);
            if (!DecoderFormat.belongs(heard, uat)) {
                return;
            } else if (Math.max(now, dueAt) - turn > toleranceMillis) {
                leftOut++;
                return;
            }
            long at = Math.max(now, turn);
            if (at >= dueAt + STEP_MILLIS) {
                cut(scratch);
                dueAt = at - Math.floorMod(at, STEP_MILLIS);
            }
            DecoderFormat.write(heard, arrival.batch().wallMillis(), scratch);
            receptions++;
        });
        cut(scratch);
        return leftOut;
    }

    /** Returns the next slice that is due by then, or null. */
    @Nullable
    Slice take(long until) {
        Slice next = slices.isEmpty() || slices.element().dueAt() > until ? null : slices.remove();
        heldBytes -= next == null ? 0 : next.heldBytes();
        return next;
    }

    /** Returns when the next reception is due, or NEVER if none is waiting. */
    long nextDueAt() {
        return slices.isEmpty() ? NEVER : slices.element().dueAt();
    }

    long heldBytes() {
        return heldBytes;
    }

    private void cut(ByteBuffer scratch) {
        if (receptions > 0) {
            slices.add(new Slice(dueAt, staleAt, Arrays.copyOf(scratch.array(), scratch.position()), receptions));
            heldBytes += slices.getLast().heldBytes();
        }
        receptions = 0;
        scratch.clear();
    }
}

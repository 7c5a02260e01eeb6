package tally.feeder.sink;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.PublicKey;

/** The outputs of one band, and what waits to be played on them. */
final class Band {
    /** A feeder counts as on time for this long after such a batch, which a small budget may make five seconds apart. */
    private static final long ON_TIME_MILLIS = 6 * SECOND;
    /** For all feeders together: two seconds of 200,000 receptions a second. Past it, what waits leaves at once. */
    private static final long MAX_HELD_BYTES = 12 << 20;

    private final boolean uat;
    private final List<OutputPort> shared = new ArrayList<>();
    private final Map<PublicKey, List<OutputPort>> own = new HashMap<>();
    private final Map<PublicKey, Playout> playouts = new LinkedHashMap<>();
    private final ByteBuffer scratch = ByteBuffer.allocate(DecoderFormat.MAX_BATCH_BYTES);
    private long heldBytes;
    private long dueAt = NEVER;

    // The last feeder that was on time, and when it and any other were.
    private @Nullable PublicKey onTime;
    private long onTimeAt = LONG_AGO;
    private long otherOnTimeAt = LONG_AGO;

    Band(boolean uat) {
        this.uat = uat;
    }

    /** Takes those of this band. */
    void use(List<OutputPort> ports) {
        shared.clear();
        own.clear();
        for (OutputPort port : ports) {
            PublicKey feeder = port.setting().feeder();
            if (port.setting().uat() == uat) {
                (feeder == null ? shared : own.computeIfAbsent(feeder, key -> new ArrayList<>())).add(port);
            }
        }
    }

    void add(Arrival arrival, long now) {
        long receptions = arrival.batch().count(uat);
        if (receptions == 0) {
            return;
        }
        PublicKey key = arrival.batch().key();
        boolean stale = arrival.lagMillis() > Arrival.STALE_MILLIS;
        boolean fitsOthers =
                !stale && (!arrival.isLate() || now - (key.equals(onTime) ? otherOnTimeAt : onTimeAt) > ON_TIME_MILLIS);
        if (!arrival.isLate()) {
            otherOnTimeAt = key.equals(onTime) ? otherOnTimeAt : onTimeAt;
            onTime = key;
            onTimeAt = now;
        }
        if (!hasReader(shared, fitsOthers) && !hasReader(ownOf(key), !stale)) {
            shared.forEach(port -> port.countUnserved(receptions, !fitsOthers));
            ownOf(key).forEach(port -> port.countUnserved(receptions, stale));
            return;
        } else if (!fitsOthers) {
            shared.forEach(port -> port.countUnserved(receptions, true));
        }
        Playout playout = playouts.computeIfAbsent(key, each -> new Playout(uat));
        heldBytes -= playout.heldBytes();
        playout.add(arrival, fitsOthers, scratch, now);
        heldBytes += playout.heldBytes();
        dueAt = Math.min(dueAt, Math.max(now + 1, playout.nextDueAt()));
        if (heldBytes > MAX_HELD_BYTES) {
            play(key, playout, NEVER, now);
        }
    }

    /** Hands what is due by {@code until} to the outputs, and returns when more will be. */
    long play(long until, long now) {
        // Step by step, so that a turn that comes late keeps the feeders in the order of hearing.
        while (dueAt <= until && dueAt != NEVER) {
            long step = dueAt;
            dueAt = NEVER;
            playouts.entrySet().removeIf(entry -> {
                play(entry.getKey(), entry.getValue(), step, now);
                dueAt = Math.min(dueAt, entry.getValue().nextDueAt());
                return entry.getValue().nextDueAt() == NEVER;
            });
        }
        return dueAt;
    }

    private void play(PublicKey key, Playout playout, long until, long now) {
        for (Playout.Slice slice = playout.take(until); slice != null; slice = playout.take(until)) {
            heldBytes -= slice.heldBytes();
            for (OutputPort port : ownOf(key)) {
                port.queue(key, slice, now);
            }
            for (int i = 0; i < shared.size() && slice.shared(); i++) {
                shared.get(i).queue(key, slice, now);
            }
        }
    }

    private List<OutputPort> ownOf(PublicKey key) {
        return own.getOrDefault(key, List.of());
    }

    private static boolean hasReader(List<OutputPort> ports, boolean served) {
        return served && ports.stream().anyMatch(OutputPort::hasReader);
    }
}

package tally.feeder.verify;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.TimeSpan;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Reception;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceptionAges;

/**
 * What is asked of an archive. An empty set or map leaves its question open.
 *
 * @param accepted the only keys that may occur, each with its name or an empty one
 * @param fromMillis the first Unix millisecond, or the lowest long
 * @param toMillis the first that is no longer wanted, or the highest long
 */
public record Selection(
        Map<PublicKey, String> accepted,
        long fromMillis,
        long toMillis,
        Set<PublicKey> feeders,
        Set<Integer> aircraft) {
    public static final Selection ALL = new Selection(Map.of(), Long.MIN_VALUE, Long.MAX_VALUE, Set.of(), Set.of());

    private static final int ADDRESS_MASK = 0xFFFFFF;

    /** -1 for a reception that has none. */
    static int addressOf(Reception heard) {
        return AircraftAddress.isPresent(heard) ? AircraftAddress.of(heard) & ADDRESS_MASK : -1;
    }

    /** The times of the batches that can hold something that is wanted. */
    TimeSpan batchTimes() {
        return new TimeSpan(fromMillis, toMillis == Long.MAX_VALUE ? toMillis : toMillis + ReceptionAges.MAX_MILLIS);
    }

    boolean hasFeeder(PublicKey key) {
        return feeders.isEmpty() || feeders.contains(key);
    }

    boolean hasTime(long millis) {
        return fromMillis <= millis && (millis < toMillis || toMillis == Long.MAX_VALUE);
    }

    boolean hasAircraft(Reception heard) {
        return aircraft.isEmpty() || aircraft.contains(addressOf(heard));
    }

    /** Null if it has none. */
    @Nullable
    String nameOf(PublicKey key) {
        String name = accepted.getOrDefault(key, "");
        return name.isEmpty() ? null : name;
    }
}

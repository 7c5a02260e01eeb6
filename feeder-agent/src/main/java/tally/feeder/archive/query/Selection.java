package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.MINUTE;

import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.log.Format;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceptionAges;

/** What is asked of an archive. An empty set or map leaves its question open.
 *
 * @param names the names of feeders, which are empty where a key has none
 * @param onlyNamed whether a batch under any other key is a fault
 * @param fromMillis the first Unix millisecond, or the lowest long
 * @param toMillis the first that is no longer wanted, or the highest long
 * @param aircraft addresses as {@link AircraftAddress#qualified} gives them */
public record Selection(
        Map<PublicKey, String> names,
        boolean onlyNamed,
        long fromMillis,
        long toMillis,
        Set<PublicKey> feeders,
        Set<Integer> aircraft) {
    public static final Selection ALL =
            new Selection(Map.of(), false, Long.MIN_VALUE, Long.MAX_VALUE, Set.of(), Set.of());

    /** The tracker needs this long to know the aircraft that are already there when the selection begins. */
    private static final long LEAD_MILLIS = MINUTE;

    /** A stalled source delivers receptions up to two minutes late, and dating them takes two more. */
    private static final long TRAIL_MILLIS = 2 * DatedBatches.AHEAD_MILLIS + ReceptionAges.MAX_MILLIS;

    /** Returns the times of the batches that are needed to answer the question. */
    TimeSpan batchTimes() {
        return new TimeSpan(
                fromMillis == Long.MIN_VALUE ? fromMillis : fromMillis - LEAD_MILLIS,
                toMillis == Long.MAX_VALUE ? toMillis : toMillis + TRAIL_MILLIS);
    }

    Selection between(long from, long to) {
        return new Selection(names, onlyNamed, from, to, feeders, aircraft);
    }

    /** Returns what a tracker must see: also what came before, and each number under both kinds of address. */
    Selection forTracking() {
        Set<Integer> both = new HashSet<>(aircraft);
        aircraft.forEach(address -> both.add(address ^ AircraftAddress.NOT_ICAO));
        return new Selection(names, onlyNamed, Long.MIN_VALUE, toMillis, feeders, both);
    }

    boolean hasFeeder(PublicKey key) {
        return feeders.isEmpty() || feeders.contains(key);
    }

    boolean hasTime(long millis) {
        return fromMillis <= millis && (millis < toMillis || toMillis == Long.MAX_VALUE);
    }

    boolean hasAircraft(Reception heard) {
        return aircraft.isEmpty() || aircraft.contains(AircraftAddress.qualified(heard));
    }

    /** Returns the name that was given to a feeder, or null. */
    @Nullable
    String nameOf(PublicKey key) {
        String name = names.getOrDefault(key, "");
        return name.isEmpty() ? null : name;
    }

    /** Returns a feeder's name, or its key if it has none, as text that is safe to show. */
    String labelOf(PublicKey key) {
        return Format.printable(Objects.toString(nameOf(key), key.toString()));
    }
}

package tally.feeder.archive.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.runtime.log.Format;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Adds up one feeder's batches. */
final class FeederTotals {
    /** A batch that counts once its receipt has been read, or is known to be absent. */
    private record Unsettled(BatchTimes times, boolean selected) {}

    private final Deque<Unsettled> unsettled = new ArrayDeque<>();
    private final Coverage coverage = new Coverage();
    private final Lateness lateness = new Lateness();
    private final Set<Long> boots = new HashSet<>();
    private long batches;
    private long receptions;
    private long dropped;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;
    /** This is the receiver info that states the latest time. */
    private @Nullable ReceiverInfo info;

    private boolean placeChanged;
    private long repeats;
    private final List<VerifyReport.PlaceSpan> places = new ArrayList<>();
    private @Nullable Place lastPlace;
    private final Map<Integer, LongSummaryStatistics> aircraft = new TreeMap<>();
    private final Selection selection;

    FeederTotals(Selection selection) {
        this.selection = selection;
    }

    void addRepeat() {
        repeats++;
    }

    /** A batch outside the selection only shows where the gaps end. */
    void add(ArchivedBatch archived) {
        boolean selected = archived.isIn(selection);
        unsettled.add(new Unsettled(archived.times(), selected));
        settle();
        if (selected) {
            count(archived);
        }
    }

    /** Returns the number of gaps, boots and jumps of the clock that are kept in memory. */
    int stretches() {
        return coverage.size();
    }

    Set<PublicKey> sinks() {
        return lateness.sinks();
    }

    /** Call this once more when the feeder's files have been read. */
    void settle() {
        while (!unsettled.isEmpty() && unsettled.element().times().settled) {
            Unsettled first = unsettled.remove();
            coverage.add(first.times());
            if (first.selected()) {
                lateness.add(first.times());
            }
        }
    }

    private void count(ArchivedBatch archived) {
        addPlace(archived.place(), archived.batch().wallMillis());
        if (!selection.aircraft().isEmpty()) {
            archived.forEach(
                    selection,
                    (heard, millis) -> aircraft.computeIfAbsent(
                                    AircraftAddress.qualified(heard), address -> new LongSummaryStatistics())
                            .accept(millis));
        }
        VerifiedBatch batch = archived.batch();
        batches++;
        boots.add(batch.boot());
        receptions += batch.count();
        dropped += batch.dropped();
        firstMillis = Math.min(firstMillis, batch.wallMillis());
        lastMillis = Math.max(lastMillis, batch.wallMillis());
        if (archived.info() != null) {
            ReceiverInfo stated = archived.info().info();
            placeChanged |= info != null && !Objects.equals(info.place(), stated.place());
            info = info != null && info.issuedMillis() > stated.issuedMillis() ? info : stated;
        }
    }

    VerifyReport.Feeder report(PublicKey key) {
        List<VerifyReport.Gap> gaps = coverage.gaps(selection);
        List<VerifyReport.Aircraft> heard = new ArrayList<>();
        aircraft.forEach((address, times) -> heard.add(new VerifyReport.Aircraft(
                AircraftAddress.text(address), times.getMin(), times.getMax(), times.getCount())));
        return new VerifyReport.Feeder(
                key,
                info == null ? null : info.place(),
                info == null ? null : ClockClass.labelOf(info.clock()),
                info == null ? null : Format.printable(info.software()),
                placeChanged,
                boots.size(),
                batches == 0 ? null : firstMillis,
                batches == 0 ? null : lastMillis,
                batches,
                receptions,
                dropped,
                gaps.stream().mapToLong(VerifyReport.Gap::batches).sum(),
                repeats,
                selection.nameOf(key),
                gaps.stream().limit(FaultList.MAX_LISTED).toList(),
                places,
                selection.aircraft().isEmpty() ? null : heard,
                coverage.overlaps(selection).stream()
                        .limit(FaultList.MAX_LISTED)
                        .toList(),
                lateness.spans(),
                lateness.unreceipted());
    }

    private void addPlace(@Nullable Place place, long millis) {
        if (place != null && place.equals(lastPlace)) {
            VerifyReport.PlaceSpan span = places.remove(places.size() - 1);
            places.add(
                    VerifyReport.PlaceSpan.of(place, Math.min(span.fromMs(), millis), Math.max(span.toMs(), millis)));
        } else if (place != null && places.size() < FaultList.MAX_LISTED) {
            places.add(VerifyReport.PlaceSpan.of(place, millis, millis));
            lastPlace = place;
        } else {
            lastPlace = null;
        }
    }
}

package tally.feeder.verify;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Adds up one feeder's batches. */
final class FeederTotals {
    private long batches;
    private long receptions;
    private long dropped;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;
    /** The one that states the latest time. */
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

    void add(ArchivedBatch archived) {
        addPlace(archived.place(), archived.batch().wallMillis());
        if (!selection.aircraft().isEmpty()) {
            archived.forEachSelected((heard, millis) -> aircraft.computeIfAbsent(
                            Selection.addressOf(heard), address -> new LongSummaryStatistics())
                    .accept(millis));
        }
        VerifiedBatch batch = archived.batch();
        batches++;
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

    VerifyReport.Feeder report(PublicKey key, ChainIndex chains) {
        List<VerifyReport.Gap> gaps = chains.gaps(key);
        List<VerifyReport.Aircraft> heard = new ArrayList<>();
        aircraft.forEach((address, times) -> heard.add(new VerifyReport.Aircraft(
                HexFormat.of().toHexDigits(address, 6), times.getMin(), times.getMax(), times.getCount())));
        return new VerifyReport.Feeder(
                key,
                info == null ? null : info.place(),
                info == null ? null : ClockClass.labelOf(info.clock()),
                info == null ? null : Format.printable(info.software()),
                placeChanged,
                chains.boots(key),
                firstMillis,
                lastMillis,
                batches,
                receptions,
                dropped,
                gaps.stream().mapToLong(VerifyReport.Gap::batches).sum(),
                repeats,
                selection.nameOf(key),
                gaps.stream().limit(Faults.MAX_LISTED).toList(),
                places,
                selection.aircraft().isEmpty() ? null : heard);
    }

    private void addPlace(@Nullable Place place, long millis) {
        if (place != null && place.equals(lastPlace)) {
            VerifyReport.PlaceSpan span = places.remove(places.size() - 1);
            places.add(
                    new VerifyReport.PlaceSpan(place, Math.min(span.fromMs(), millis), Math.max(span.toMs(), millis)));
        } else if (place != null && places.size() < Faults.MAX_LISTED) {
            places.add(new VerifyReport.PlaceSpan(place, millis, millis));
            lastPlace = place;
        } else {
            lastPlace = null;
        }
    }
}

package tally.feeder.archive.query;

import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.Reception;
import tally.feeder.beast.Sighting;
import tally.feeder.beast.Tracker;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/**
 * Decodes the selected receptions in the order of time. Each feeder has a tracker of its own, so that none can move
 * another's aircraft.
 */
final class Sightings {
    private static final int MAX_FEEDERS = 512;

    /** Is handed the receptions of one batch. {@code seen} is null for one that is damaged or has no address. */
    interface Receiver {
        void accept(Reception heard, long millis, @Nullable Sighting seen) throws IOException;
    }

    private Sightings() {}

    static Export of(Selection selection, Function<ArchivedBatch, Receiver> receivers) {
        Map<PublicKey, Tracker> trackers = new BoundedMap<>(MAX_FEEDERS);
        return new InOrderOfTime(selection.forTracking(), batch -> {
            Tracker tracker = trackers.computeIfAbsent(batch.batch().key(), key -> new Tracker());
            Place place = batch.place();
            Coordinates antenna = place == null ? null : place.coordinates();
            Receiver receiver = receivers.apply(batch);
            return (heard, millis) -> {
                Sighting seen = tracker.add(heard, millis, antenna);
                if (selection.hasTime(millis)
                        && (selection.aircraft().isEmpty()
                                || (seen != null && selection.aircraft().contains(seen.address())))) {
                    receiver.accept(heard, millis, seen);
                }
            };
        });
    }
}

package tally.feeder.archive.query;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Fix;
import tally.feeder.beast.MessageFields;
import tally.feeder.beast.Sighting;

/** One aircraft's visit, as all selected feeders heard it together. */
public final class Flight {
    /** A feeder that heard the flight, and what the receipts say of the batches in which it did. */
    private static final class Witness {
        final String feeder;
        boolean receipted;
        long worstLateSeconds;

        Witness(String feeder) {
            this.feeder = feeder;
        }
    }

    final int address;
    final long firstMillis;
    final FlightPath path;
    long lastMillis;
    long receptions;
    String callsign = "";
    String squawk = "";
    int lowestFeet = MessageFields.NO_ALTITUDE;
    boolean wasOnTheGround;
    boolean ended;
    private final List<Witness> witnesses = new ArrayList<>();

    Flight(int address, long firstMillis, FlightPath path) {
        this.address = address;
        this.firstMillis = firstMillis;
        this.path = path;
        lastMillis = firstMillis;
    }

    void add(Sighting seen, long millis, String feeder, BatchTimes batch) {
        receptions++;
        lastMillis = Math.max(lastMillis, millis);
        callsign = seen.callsign().isEmpty() ? callsign : seen.callsign();
        squawk = seen.squawk().isEmpty() ? squawk : seen.squawk();
        wasOnTheGround |= seen.onTheGround();
        if (seen.pressureFeet() != MessageFields.NO_ALTITUDE
                && (lowestFeet == MessageFields.NO_ALTITUDE || seen.pressureFeet() < lowestFeet)) {
            lowestFeet = seen.pressureFeet();
        }
        if (seen.position() != null) {
            path.add(feeder, new Fix(seen.position(), millis), seen);
        }
        Witness witness = witness(feeder);
        witness.receipted |= batch.sink != null;
        if (Math.abs(batch.lateSeconds()) > Math.abs(witness.worstLateSeconds)) {
            witness.worstLateSeconds = batch.lateSeconds();
        }
    }

    List<String> feeders() {
        return witnesses.stream().map(each -> each.feeder).toList();
    }

    /**
     * Returns how late the most punctual feeder delivered the flight, which is 0 if one was on time. It is null without
     * receipts.
     */
    @Nullable
    Long lateSeconds() {
        return witnesses.stream()
                .filter(each -> each.receipted)
                .map(each -> each.worstLateSeconds)
                .min(Comparator.comparingLong(Math::abs))
                .orElse(null);
    }

    private Witness witness(String feeder) {
        for (int i = 0; i < witnesses.size(); i++) {
            if (witnesses.get(i).feeder.equals(feeder)) {
                return witnesses.get(i);
            }
        }
        witnesses.add(new Witness(feeder));
        return witnesses.get(witnesses.size() - 1);
    }
}

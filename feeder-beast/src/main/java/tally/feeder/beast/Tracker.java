package tally.feeder.beast;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one antenna's receptions, which must come in the order of time. It knows what each aircraft can have done,
 * and so gives only what can be true.
 */
public final class Tracker {
    /** No antenna hears this many at once. Past it, the one that was heard least recently is forgotten. */
    private static final int MAX_AIRCRAFT = 2000;

    /** A reply whose address was not heard in the clear within this time is damaged. */
    private static final long MAX_UNHEARD_MILLIS = 60_000;

    private static final long FORGOTTEN_MILLIS = 600_000;

    private static final class Aircraft {
        final PositionTrack position = new PositionTrack();
        final AltitudeTrack altitude = new AltitudeTrack();
        final LabelTrack callsign = new LabelTrack();
        final LabelTrack squawk = new LabelTrack();
        int gnssAboveFeet = MessageFields.NO_ALTITUDE;
        long inTheClearMillis;
    }

    /** The one that was heard least recently comes first. */
    private final Map<Integer, Aircraft> aircraft = new LinkedHashMap<>(16, 0.75f, true);

    private @Nullable Coordinates lastPosition;

    /** Before any position is believed, this aircraft's doubted one can confirm another aircraft's. */
    private @Nullable Aircraft pioneer;

    /**
     * Returns null for a reception that is damaged or has no address. The antenna's place is only a hint, and a wrong
     * one moves no aircraft that is within 5,000 km of it.
     */
    public @Nullable Sighting add(Reception heard, long millis, @Nullable Coordinates antenna) {
        int address = addressOf(heard);
        if (address == AircraftAddress.NONE) {
            return null;
        }
        boolean checked = AircraftAddress.isInTheClear(heard);
        Aircraft known = checked ? heardInTheClear(address, millis) : aircraft.get(address);
        if (known == null || Math.abs(millis - known.inTheClearMillis) > MAX_UNHEARD_MILLIS) {
            return null;
        }
        MessageKind kind = MessageKind.of(heard);
        if (kind == MessageKind.VELOCITY) {
            known.gnssAboveFeet = MessageFields.gnssAboveFeet(heard);
        }
        int feet = MessageFields.altitudeFeet(heard);
        feet = feet != MessageFields.NO_ALTITUDE && known.altitude.add(feet, millis, checked)
                ? feet
                : MessageFields.NO_ALTITUDE;
        Coordinates position = kind.isCpr() || heard.isUat()
                ? place(known, heard, millis, antenna != null ? antenna : neighbourOf(known))
                : null;
        lastPosition = position != null ? position : lastPosition;
        return new Sighting(
                address,
                position,
                position != null && MessageFields.isOnTheGround(heard),
                feet,
                position == null ? MessageFields.NO_ALTITUDE : gnssFeet(known, heard, feet),
                known.callsign.add(MessageFields.callsign(heard), millis, checked),
                known.squawk.add(MessageFields.squawk(heard), millis, checked));
    }

    /** Returns the last position of each aircraft that has one. */
    public List<Coordinates> positions() {
        List<Coordinates> positions = new ArrayList<>();
        for (Aircraft each : aircraft.values()) {
            Coordinates last = each.position.last();
            if (last != null) {
                positions.add(last);
            }
        }
        return positions;
    }

    private @Nullable Coordinates neighbourOf(Aircraft known) {
        if (lastPosition != null) {
            return lastPosition;
        }
        if (pioneer == null || pioneer.position.lastDoubted() == null) {
            pioneer = known;
        }
        return pioneer.equals(known) ? null : pioneer.position.lastDoubted();
    }

    /** A relayed callsign has no bit that marks a track number, so the target's other messages decide. */
    private int addressOf(Reception heard) {
        int address = AircraftAddress.qualified(heard);
        boolean unmarked = address != AircraftAddress.NONE
                && AircraftAddress.isRelayed(heard)
                && MessageKind.of(heard) == MessageKind.CALLSIGN;
        return unmarked && aircraft.containsKey(address | AircraftAddress.NOT_ICAO)
                ? address | AircraftAddress.NOT_ICAO
                : address;
    }

    private Aircraft heardInTheClear(int address, long millis) {
        Aircraft known = aircraft.get(address);
        if (known == null || Math.abs(millis - known.inTheClearMillis) > FORGOTTEN_MILLIS) {
            known = new Aircraft();
            known.inTheClearMillis = millis;
            aircraft.put(address, known);
            Iterator<Aircraft> oldest = aircraft.values().iterator();
            while (Math.abs(millis - oldest.next().inTheClearMillis) > FORGOTTEN_MILLIS
                    || aircraft.size() > MAX_AIRCRAFT) {
                oldest.remove();
            }
        }
        known.inTheClearMillis = millis;
        return known;
    }

    private static @Nullable Coordinates place(
            Aircraft known, Reception heard, long millis, @Nullable Coordinates neighbour) {
        if (!heard.isUat()) {
            return known.position.add(CompactPosition.of(heard, millis), neighbour);
        }
        Coordinates stated = UatFields.position(heard);
        return stated == null ? null : known.position.add(new Fix(stated, millis), neighbour, false);
    }

    private static int gnssFeet(Aircraft known, Reception heard, int pressureFeet) {
        if (heard.isUat()) {
            return UatFields.heightFeet(heard, true);
        }
        return pressureFeet == MessageFields.NO_ALTITUDE || known.gnssAboveFeet == MessageFields.NO_ALTITUDE
                ? MessageFields.NO_ALTITUDE
                : pressureFeet + known.gnssAboveFeet;
    }
}

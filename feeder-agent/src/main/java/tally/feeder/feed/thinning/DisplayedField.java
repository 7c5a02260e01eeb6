package tally.feeder.feed.thinning;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import org.jspecify.annotations.Nullable;
import tally.feeder.beast.MessageKind;

/**
 * Something that a decoder shows of an aircraft, beside its position, and how much a new message for it is worth. Worth
 * is measured against positions: one whose last left n milliseconds ago is worth n.
 *
 * <p>readsb forgets each of these after 60 s, and dump1090-fa a callsign after 70 s.
 */
enum DisplayedField {
    /** readsb ignores the replies of an aircraft whose address it has not had in the clear for 45 s. */
    ADDRESS(12, 20, 20, 45, 1),
    SPEED(12, 36, 28, 40, 1),
    /** A callsign is heard seldom, so the first one is taken at once. */
    CALLSIGN(32, 52, 55, 38, 1),
    /** readsb believes a squawk only when it has had it twice. */
    SQUAWK(20, 40, 15, 30, 2),
    /** This altitude comes from replies, of which readsb wants four. */
    ALTITUDE(5, 35, 30, 32, 4),
    /** These messages hold the accuracy and the autopilot's settings. No map needs them. */
    STATUS(150, 3600, 60, 1, 1);

    private static final int DUE_GROWTH = 2;
    /** A field at its cap still gains a little with age, so that the field that has waited longest goes first. */
    private static final int CAPPED_DIVISOR = 256;

    private final int divisor;
    private final int dueMillis;
    private final int firstAgeMillis;
    private final int capMillis;
    private final int messagesNeeded;

    /**
     * Until it is due, a field is worth its age over the divisor. Then its worth rises fast, up to a cap that decides
     * what gives way when not even the due ones fit. A new aircraft's fields start at an age, so that they come by
     * turns.
     */
    DisplayedField(int divisor, int dueSeconds, int firstAgeSeconds, int capSeconds, int messagesNeeded) {
        this.divisor = divisor;
        dueMillis = dueSeconds * (int) SECOND;
        firstAgeMillis = firstAgeSeconds * (int) SECOND;
        capMillis = capSeconds * (int) SECOND;
        this.messagesNeeded = messagesNeeded;
    }

    /** Returns the field that this kind of message serves, or null. */
    static @Nullable DisplayedField of(MessageKind kind) {
        return switch (kind) {
            case ALL_CALL -> ADDRESS;
            case VELOCITY -> SPEED;
            case CALLSIGN, UAT_POSITION_AND_CALLSIGN -> CALLSIGN;
            case SQUAWK, UAT_POSITION_AND_SQUAWK -> SQUAWK;
            case ALTITUDE -> ALTITUDE;
            case STATUS -> STATUS;
            default -> null;
        };
    }

    int worth(int ageMillis) {
        long rising = ageMillis / divisor + (long) DUE_GROWTH * Math.max(0, ageMillis - dueMillis);
        return (int) Math.min(rising, capMillis + Math.min(ageMillis, 10 * MINUTE) / CAPPED_DIVISOR);
    }

    int dueMillis() {
        return dueMillis;
    }

    int firstAgeMillis() {
        return firstAgeMillis;
    }

    int messagesNeeded() {
        return messagesNeeded;
    }
}

package tally.feeder.beast;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one aircraft's positions are true. Some transponders send nonsense with a good parity, so a
 * position must be one that the aircraft can have reached. Two results that share no message and agree outweigh what
 * was believed before.
 */
final class PositionTrack {
    private static final long MAX_PAIR_GAP_MILLIS = 10_000;

    /** For this long, so little of a zone is within reach that half a position can be checked alone. */
    private static final long MAX_SINGLE_MILLIS = 60_000;

    private static final long MAX_REFERENCE_MILLIS = 600_000;

    // Nonsense is spread over the globe, so a first result this near to the antenna or other aircraft needs no second
    // one.
    private static final double NEIGHBOURHOOD_KM = 600;
    private static final double GROUND_NEIGHBOURHOOD_KM = 100;

    /** These are the last even and odd halves that gave no position by themselves. */
    private final @Nullable CompactPosition[] halves = new CompactPosition[2];

    /** These halves gave the doubted position. A second copy of one of them must not confirm it. */
    private List<CompactPosition> spent = List.of();

    private @Nullable Fix believed;
    private @Nullable Fix doubted;

    @Nullable
    Coordinates last() {
        return believed == null ? null : believed.at();
    }

    @Nullable
    Coordinates lastDoubted() {
        return doubted == null ? null : doubted.at();
    }

    /** Returns the position that this half gives, or null. {@code neighbour} is the antenna or another aircraft. */
    @Nullable
    Coordinates add(CompactPosition half, @Nullable Coordinates neighbour) {
        if (believed == null && doubted != null && isNear(doubted, neighbour, half.onTheGround())) {
            believe(doubted);
        }
        if (believed != null && believed.millisTo(half.millis()) <= MAX_SINGLE_MILLIS) {
            Fix single = fix(half.near(believed.at()), half);
            if (single != null && believed.canReach(single)) {
                return believe(single);
            }
        }
        if (spent.stream().anyMatch(half::isCopyOf)) {
            return null;
        }
        CompactPosition other = halves[1 - half.odd()];
        halves[half.odd()] = half;
        if (other == null || Math.abs(half.millis() - other.millis()) > MAX_PAIR_GAP_MILLIS) {
            return null;
        }
        Fix paired = fix(half.pairedWith(other, believed != null ? believed.at() : neighbour), half);
        Fix ofOther = paired == null ? null : fix(other.near(paired.at()), other);
        if (paired == null || ofOther == null || !ofOther.canReach(paired)) {
            return null;
        }
        spent = List.of(half, other);
        return add(paired, neighbour, half.onTheGround());
    }

    /** Returns the position if it is believed, and otherwise null. */
    @Nullable
    Coordinates add(Fix next, @Nullable Coordinates neighbour, boolean onTheGround) {
        boolean fits;
        if (believed != null && believed.millisTo(next.millis()) <= MAX_REFERENCE_MILLIS) {
            fits = believed.canReach(next);
        } else {
            fits = isNear(next, neighbour, onTheGround);
        }
        if (fits
                || (doubted != null
                        && doubted.millisTo(next.millis()) <= MAX_REFERENCE_MILLIS
                        && doubted.canReach(next))) {
            return believe(next);
        }
        doubted = next;
        Arrays.fill(halves, null);
        return null;
    }

    private Coordinates believe(Fix next) {
        believed = next;
        doubted = null;
        Arrays.fill(halves, null);
        return next.at();
    }

    private static @Nullable Fix fix(@Nullable Coordinates at, CompactPosition half) {
        return at == null ? null : new Fix(at, half.millis());
    }

    private static boolean isNear(Fix fix, @Nullable Coordinates neighbour, boolean onTheGround) {
        return neighbour != null
                && neighbour.kmTo(fix.at()) <= (onTheGround ? GROUND_NEIGHBOURHOOD_KM : NEIGHBOURHOOD_KM);
    }
}

package tally.feeder.feed.discovery;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.RelayAddress;

/** Decides which relays to feed. It holds no state, and opens or closes nothing itself. */
final class RelaySelector {
    private static final long ANCHOR_TIMEOUT_MILLIS = 7 * DAY;
    private static final long SPARE_TIMEOUT_MILLIS = HOUR;

    private RelaySelector() {}

    /**
     * Returns the relays that stay, in their order, and then at most one new one.
     *
     * @param pick is given the relays that stay, and returns a further one or null
     */
    static List<ChosenRelay> select(
            List<RelayCondition> held, int slots, long now, Function<List<ChosenRelay>, @Nullable Hint> pick) {
        List<ChosenRelay> chosen = new ArrayList<>();
        int wanted = slots;
        for (RelayCondition condition : held) {
            if (isToBeGivenUp(condition, now)) {
                continue;
            }
            ChosenRelay choice = condition.choice();
            boolean firstHinted =
                    !choice.isNamed() && chosen.get(chosen.size() - 1).isNamed();
            // A relay becomes the anchor only once it has an address. Otherwise a hint that leads nowhere would be kept
            // for a week.
            if (firstHinted && chosen.size() < slots && condition.hasAddress()) {
                choice = new ChosenRelay(choice.relay(), ChosenRelay.Role.ANCHOR, choice.suggesterScope());
            }
            wanted += choice.role() != ChosenRelay.Role.SPARE
                            && condition.availability().isAway()
                    ? 1
                    : 0;
            if (chosen.size() < wanted) {
                chosen.add(choice);
            }
        }
        Hint hint = chosen.size() < wanted ? pick.apply(chosen) : null;
        if (hint != null) {
            chosen.add(new ChosenRelay(hint.relay(), ChosenRelay.Role.SPARE, hint.suggesterScope()));
        }
        return chosen;
    }

    static boolean isToBeGivenUp(RelayCondition condition, long now) {
        RelayCondition.Availability availability = condition.availability();
        long unreachable = now - condition.workedAt();
        return switch (condition.choice().role()) {
            case NAMED -> false;
            case ANCHOR -> unreachable >= ANCHOR_TIMEOUT_MILLIS;
            case SPARE ->
                unreachable >= SPARE_TIMEOUT_MILLIS
                        || availability == RelayCondition.Availability.FORBIDDEN
                        || availability == RelayCondition.Availability.SENT_AWAY;
        };
    }

    /** Returns whether the candidate would repeat a key, or put two hinted relays on one host. */
    static boolean clashes(RelayAddress candidate, List<ChosenRelay> chosen) {
        for (ChosenRelay choice : chosen) {
            RelayAddress held = choice.relay();
            if (held.key().equals(candidate.key())
                    || (!choice.isNamed()
                            && held.endpoint()
                                    .host()
                                    .equals(candidate.endpoint().host()))) {
                return true;
            }
        }
        return false;
    }
}

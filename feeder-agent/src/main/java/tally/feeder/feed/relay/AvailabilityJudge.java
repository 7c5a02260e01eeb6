package tally.feeder.feed.relay;

import org.jspecify.annotations.Nullable;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.feed.discovery.RelayCondition;
import tally.feeder.feed.discovery.RelayCondition.Availability;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.net.Timers;

/** Judges whether one relay is away, so that another should stand in for it. */
final class AvailabilityJudge {
    private final DialSchedule schedule;
    private final long chosenAt;
    private Availability availability = Availability.UNPROVEN;
    private @Nullable RelayCondition reported;

    AvailabilityJudge(DialSchedule schedule, long now) {
        this.schedule = schedule;
        chosenAt = now;
    }

    boolean isAway() {
        return availability.isAway();
    }

    void sessionHasWorkedFor(long millis) {
        availability = millis >= Timers.STEADY_MILLIS ? Availability.STEADY : availability;
    }

    void hasNoSession(long now) {
        if (!isAway() && now - workedAt() >= Timers.AWAY_MILLIS) {
            availability = Availability.UNREACHABLE;
        }
    }

    void failed(Problem problem, long askedMillis) {
        if (problem.kind() == ProblemKind.REDIRECTED
                || askedMillis > Timers.AWAY_MILLIS + Timers.ASKED_WAIT_MARGIN_MILLIS) {
            availability = Availability.SENT_AWAY;
        } else if (!isAway()) {
            availability =
                    problem.kind() == ProblemKind.FORBIDDEN_ADDRESS ? Availability.FORBIDDEN : Availability.UNPROVEN;
        }
    }

    /** Returns whether {@link #report} would say something new that can change the choice of relays. */
    boolean hasNews(boolean hasAddress) {
        return reported == null || reported.availability() != availability || reported.hasAddress() != hasAddress;
    }

    RelayCondition report(ChosenRelay choice, boolean hasAddress) {
        reported = new RelayCondition(choice, availability, workedAt(), schedule.dialAt(), hasAddress);
        return reported;
    }

    private long workedAt() {
        return Math.max(chosenAt, schedule.workedAt());
    }
}

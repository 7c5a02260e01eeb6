package tally.feeder.feed.history;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;

/** What one run of the feeder has counted within one day. */
final class DayCounter {
    private final String day;
    private final boolean beginsRun;
    /** The status when counting began. It is null at the start of the process, when every count was 0. */
    private final @Nullable FeederStatus first;

    private final Map<ProblemKind, Long> problemSeconds = new EnumMap<>(ProblemKind.class);
    private @Nullable FeederStatus last;
    private long feedingSeconds;

    DayCounter(String day, @Nullable FeederStatus first) {
        this.day = day;
        this.first = first;
        beginsRun = first == null;
        last = first;
    }

    String day() {
        return day;
    }

    /** Returns a counter for the next day, which begins where this one ends. */
    DayCounter next(String nextDay) {
        return new DayCounter(nextDay, last);
    }

    /** Counts the time since the last sample as spent in the state that this status shows. */
    void sample(FeederStatus status) {
        long seconds = status.uptimeS() - (last == null ? 0 : last.uptimeS());
        feedingSeconds += status.isFeeding() ? seconds : 0;
        Problem problem = status.isFeeding() ? null : status.firstProblem();
        if (problem != null) {
            problemSeconds.put(problem.kind(), problemSeconds.getOrDefault(problem.kind(), 0L) + seconds);
        }
        last = status;
    }

    Day total() {
        if (last == null) {
            return Day.empty(day);
        }
        long sent = Long.MAX_VALUE;
        long missed = 0;
        // The named relays come first, and never change.
        for (int i = 0; i < last.relays().size() && last.relays().get(i).named(); i++) {
            int index = i;
            sent = Math.min(sent, grown(status -> status.relays().get(index).sentReceptions()));
            missed = Math.max(missed, grown(status -> status.relays().get(index).missedReceptions()));
        }
        ProblemKind commonest = null;
        for (Map.Entry<ProblemKind, Long> each : problemSeconds.entrySet()) {
            commonest = each.getValue() > problemSeconds.getOrDefault(commonest, 0L) ? each.getKey() : commonest;
        }
        return new Day(
                day,
                beginsRun ? 1 : 0,
                grown(FeederStatus::uptimeS),
                feedingSeconds,
                grown(FeederStatus::receptions),
                sent,
                missed,
                grown(FeederStatus::dropped),
                grown(FeederStatus::sentBytes),
                commonest == null ? null : commonest.label(),
                problemSeconds.getOrDefault(commonest, 0L));
    }

    private long grown(ToLongFunction<FeederStatus> count) {
        return count.applyAsLong(requireNonNull(last)) - (first == null ? 0 : count.applyAsLong(first));
    }
}

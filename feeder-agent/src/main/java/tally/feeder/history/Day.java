package tally.feeder.history;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one UTC day came to. The names are those of the JSON.
 *
 * @param day such as 2027-01-31
 * @param sent by the named relay that got least
 * @param missed by the named relay that missed most
 * @param dropped by the ceiling, the budget and the line
 * @param commonestProblem its label, or null if there was none
 * @param problemS for how long that was present
 */
public record Day(
        String day,
        long starts,
        long runningS,
        long feedingS,
        long receptions,
        long sent,
        long missed,
        long dropped,
        long uploadBytes,
        @Nullable String commonestProblem,
        long problemS) {
    /** What was counted while the clock was not set, and belongs to the first day that has a date. It sorts before every date. */
    static final String UNDATED = "0";

    static Day empty(String day) {
        return new Day(day, 0, 0, 0, 0, 0, 0, 0, 0, null, 0);
    }

    /** Of two different problems the one that lasted longer is kept. */
    Day plus(Day more) {
        boolean same = Objects.equals(commonestProblem, more.commonestProblem);
        Day worse = more.problemS > problemS ? more : this;
        return new Day(
                day,
                starts + more.starts,
                runningS + more.runningS,
                feedingS + more.feedingS,
                receptions + more.receptions,
                sent + more.sent,
                missed + more.missed,
                dropped + more.dropped,
                uploadBytes + more.uploadBytes,
                worse.commonestProblem,
                same ? problemS + more.problemS : worse.problemS);
    }
}

package tally.feeder.feed.history;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one UTC day came to. The names are those of the JSON.
 *
 * @param day the date, such as 2027-01-31
 * @param sent the receptions that were sent to the named relay that got least
 * @param missed the receptions that were missed by the named relay that missed most
 * @param dropped the receptions that the ceiling, the budget and the uplink dropped
 * @param commonestProblem the label of the problem that lasted longest, or null if there was none
 * @param problemS the seconds for which that problem was present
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
    /**
     * This day holds what was counted while the clock was not set, until a day with a date takes it over. It sorts
     * before every date.
     */
    static final String UNDATED = "0";

    static Day empty(String day) {
        return new Day(day, 0, 0, 0, 0, 0, 0, 0, 0, null, 0);
    }

    /** Adds two parts of one day. If they have different problems, the problem that lasted longer is kept. */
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

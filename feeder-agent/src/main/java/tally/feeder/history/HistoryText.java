package tally.feeder.history;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import tally.feeder.problem.Format;

/** The history for a person: a line for each day, with a bar for its receptions. */
public final class HistoryText {
    private static final int BAR_WIDTH = 20;

    private HistoryText() {}

    /** A day on which the feeder did not run is shown as such, and several of them in one line. */
    public static String of(History history) {
        if (history.days().isEmpty()) {
            return "No day has been recorded yet. One is from the first start on, once the clock is set.\n";
        }
        long most = Math.max(
                1, history.days().stream().mapToLong(Day::receptions).max().orElse(0));
        StringBuilder text = new StringBuilder(row(
                "day (UTC)",
                "",
                "receptions",
                "running",
                "feeding",
                "missed",
                "dropped",
                "upload",
                "starts",
                "commonest problem"));
        LocalDate expected = LocalDate.parse(history.days().get(0).day());
        for (Day day : history.days()) {
            long absent = ChronoUnit.DAYS.between(expected, LocalDate.parse(day.day()));
            if (absent > 0) {
                text.append(expected).append("  not running").append(absent > 1 ? " for " + absent + " days\n" : "\n");
            }
            expected = expected.plusDays(absent + 1);
            text.append(row(
                    day.day(),
                    "#".repeat((int) Math.ceil(BAR_WIDTH * ((double) Math.max(0, day.receptions()) / (double) most))),
                    Format.count(day.receptions()),
                    hours(day.runningS()),
                    hours(day.feedingS()),
                    Format.count(day.missed()),
                    Format.count(day.dropped()),
                    Format.bytes(day.uploadBytes()),
                    day.starts(),
                    day.commonestProblem() == null
                            ? ""
                            : day.commonestProblem() + ", " + Format.seconds(day.problemS())));
        }
        return text.toString();
    }

    private static String row(Object... cells) {
        return Format.printable(String.format(Locale.ROOT, "%-10s  %-20s %13s %7s %7s %11s %11s %9s %6s  %s", cells)
                        .stripTrailing())
                + "\n";
    }

    private static String hours(long seconds) {
        return String.format(Locale.ROOT, "%.1f h", (double) seconds / 3600);
    }
}

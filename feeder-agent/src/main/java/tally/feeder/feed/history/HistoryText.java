package tally.feeder.feed.history;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.StringJoiner;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.TextPage;

/** The history for a person: a line for each day, with a bar for its receptions. */
public final class HistoryText {
    private static final int BAR_WIDTH = 12;

    private HistoryText() {}

    /** A day on which the feeder did not run is shown as such. Several such days in a row share one line. */
    public static String of(History history) {
        if (history.days().isEmpty()) {
            return "No day has been recorded yet. That begins at the first start with a set clock.\n";
        }
        long most = Math.max(
                1, history.days().stream().mapToLong(Day::receptions).max().orElse(0));
        StringBuilder text =
                new StringBuilder(row("day (UTC)", "", "receptions", "running", "feeding", "missed", "upload"));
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
                    Format.bytes(day.uploadBytes())));
            text.append(remarks(day));
        }
        return text.toString();
    }

    private static String row(Object... cells) {
        return Format.printable(String.format(Locale.ROOT, "%-10s  %-12s %13s %7s %7s %13s %9s", cells)
                        .stripTrailing())
                + "\n";
    }

    private static String hours(long seconds) {
        return String.format(Locale.ROOT, "%.1f h", (double) seconds / 3600);
    }

    /** Returns a further line with what most days do not have, or nothing. */
    private static String remarks(Day day) {
        StringJoiner remarks = new StringJoiner("; ");
        if (day.starts() > 0) {
            remarks.add(day.starts() == 1 ? "1 start" : day.starts() + " starts");
        }
        if (day.dropped() > 0) {
            remarks.add(Format.count(day.dropped()) + " dropped");
        }
        if (day.commonestProblem() != null) {
            remarks.add("commonest problem: " + day.commonestProblem() + ", " + Format.seconds(day.problemS()));
        }
        return remarks.length() == 0
                ? ""
                : new TextPage().hanging("", 12, remarks.toString()).toString();
    }
}

package tally.feeder.feed.history;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tally.feeder.runtime.Millis;

/**
 * The last 400 days on which the feeder ran, oldest first. Format 1 of its file is the heading, and then a line for
 * each day with the fields of {@link Day} in their order, a space between them, and "-" for no problem.
 */
public record History(List<Day> days) {
    public static final String FILE_NAME = "history";
    public static final History EMPTY = new History(List.of());

    private static final String HEADING = "tally-feeder history 1";
    private static final int MAX_DAYS = 400;
    private static final int FIELDS = 11;
    private static final String NONE = "-";

    /** Throws an {@link IllegalArgumentException} if any of it is damaged. */
    public static History parse(String text) {
        String[] lines = text.split("\n", -1);
        if (!lines[0].strip().equals(HEADING)) {
            throw new IllegalArgumentException("it does not begin with " + HEADING);
        }
        History history = EMPTY;
        for (int i = 1; i < lines.length; i++) {
            history = lines[i].isBlank()
                    ? history
                    : history.plus(parseDay(lines[i].strip().split(" ", -1)));
        }
        return history;
    }

    /** Returns the history without the counts that have no date yet. */
    public History dated() {
        List<Day> dated = new ArrayList<>(days);
        dated.removeIf(day -> day.day().equals(Day.UNDATED));
        return new History(dated);
    }

    String toFile() {
        StringBuilder text = new StringBuilder(HEADING).append('\n');
        for (Day day : days) {
            text.append(day.day());
            for (long count : new long[] {
                day.starts(),
                day.runningS(),
                day.feedingS(),
                day.receptions(),
                day.sent(),
                day.missed(),
                day.dropped(),
                day.uploadBytes()
            }) {
                text.append(' ').append(count);
            }
            text.append(' ')
                    .append(Objects.toString(day.commonestProblem(), NONE))
                    .append(' ')
                    .append(day.problemS())
                    .append('\n');
        }
        return text.toString();
    }

    /** Returns when the latest day began, or 0 if no day has a date. */
    long lastDayMillis() {
        String last = days.isEmpty() ? Day.UNDATED : days.get(days.size() - 1).day();
        return last.equals(Day.UNDATED) ? 0 : dateOf(last).toEpochDay() * Millis.DAY;
    }

    History plus(Day more) {
        List<Day> all = new ArrayList<>(days);
        int at = all.size();
        while (at > 0 && all.get(at - 1).day().compareTo(more.day()) >= 0) {
            at--;
        }
        if (at < all.size() && all.get(at).day().equals(more.day())) {
            all.set(at, all.get(at).plus(more));
        } else {
            all.add(at, more);
        }
        return new History(all.subList(Math.max(0, all.size() - MAX_DAYS), all.size()));
    }

    /** Returns the history with the counts that have no date yet added to this day. */
    History datedAs(String day) {
        boolean waits = !days.isEmpty() && days.get(0).day().equals(Day.UNDATED);
        return waits ? dated().plus(Day.empty(day).plus(days.get(0))) : this;
    }

    private static Day parseDay(String[] words) {
        try {
            if (words.length != FIELDS || !(words[0].equals(Day.UNDATED) || isDate(words[0]))) {
                throw new NumberFormatException();
            }
            long[] counts = new long[FIELDS];
            for (int i = 1; i < FIELDS; i++) {
                counts[i] = i == FIELDS - 2 ? 0 : Long.parseUnsignedLong(words[i]);
            }
            return new Day(
                    words[0],
                    counts[1],
                    counts[2],
                    counts[3],
                    counts[4],
                    counts[5],
                    counts[6],
                    counts[7],
                    counts[8],
                    words[9].equals(NONE) ? null : words[9],
                    counts[10]);
        } catch (NumberFormatException | DateTimeException e) {
            throw new IllegalArgumentException("a line is no day", e);
        }
    }

    private static boolean isDate(String text) {
        return text.length() == 10 && dateOf(text).toString().equals(text);
    }

    /** Parses a date by hand, because the JDK's parser would cost a running feeder memory. */
    private static LocalDate dateOf(String text) {
        return LocalDate.of(
                Integer.parseInt(text, 0, 4, 10), Integer.parseInt(text, 5, 7, 10), Integer.parseInt(text, 8, 10, 10));
    }
}

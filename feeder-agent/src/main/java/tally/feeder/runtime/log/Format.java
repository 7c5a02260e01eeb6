package tally.feeder.runtime.log;

import static tally.feeder.runtime.Millis.SECOND;

import java.time.Instant;
import java.util.Locale;
import tally.feeder.runtime.Millis;

/** Numbers and outside text as they appear to the owner. */
public final class Format {
    private static final int MAX_LINE_LENGTH = 1000;

    private Format() {}

    /** Returns one line of bounded length, free of anything that a terminal or the journal would act on. */
    public static String printable(String text) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < Math.min(text.length(), MAX_LINE_LENGTH); i++) {
            char next = text.charAt(i);
            line.append(
                    switch (Character.getType(next)) {
                        case Character.CONTROL,
                                Character.FORMAT,
                                Character.LINE_SEPARATOR,
                                Character.PARAGRAPH_SEPARATOR -> '?';
                        default -> next;
                    });
        }
        return line.append(text.length() > MAX_LINE_LENGTH ? "..." : "").toString();
    }

    public static String duration(long millis) {
        long seconds = Millis.toSeconds(Math.max(0, millis));
        if (seconds < 120) {
            return seconds + " s";
        } else if (seconds < 2 * 3600) {
            return seconds / 60 + " min";
        }
        return seconds < 48 * 3600 ? seconds / 3600 + " h" : seconds / 86_400 + " days";
    }

    /** Formats Unix milliseconds in UTC, to the second. */
    public static String time(long wallMillis) {
        return Instant.ofEpochSecond(Math.floorDiv(wallMillis, SECOND)).toString();
    }

    public static String seconds(long seconds) {
        return duration(seconds * SECOND);
    }

    /** Formats a size in the decimal units of data plans. */
    public static String bytes(long count) {
        if (count < 1000) {
            return count + " B";
        }
        long tenths = count / 100;
        int unit = 0;
        for (; tenths >= 10_000; tenths /= 1000) {
            unit++;
        }
        return tenths / 10 + "." + tenths % 10 + " " + "kMGTPE".charAt(unit) + "B";
    }

    public static String count(long number) {
        StringBuilder digits = new StringBuilder().append(number);
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Returns the name of a constant in the status JSON. */
    public static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}

package tally.feeder.runtime.settings;

import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers and lengths as people write them. A spelling with two possible meanings is refused, never guessed. */
public final class Numbers {
    public static final double METRES_PER_FOOT = 0.3048;

    private Numbers() {}

    public static int whole(String text, int least, int most) {
        String wanted = "write a whole number from " + least + " to " + most;
        // A count has no decimals, so three digits after a mark are thousands.
        List<Double> readings = readings(plainMinus(text));
        double value = readings.isEmpty() ? Double.NaN : readings.get(readings.size() - 1);
        if (value != Math.rint(value) || value < least || value > most) {
            throw new IllegalArgumentException(wanted);
        }
        return (int) value;
    }

    public static double metres(String text, int least, int most) {
        int end = unitAt(text);
        String wanted = "write a length from " + least + " to " + most + " m, such as 34 m or 112 ft";
        double scale =
                switch (text.substring(end).strip().toLowerCase(Locale.ROOT)) {
                    case "", "m", "metre", "metres", "meter", "meters" -> 1;
                    case "ft", "ft.", "feet", "foot", "'", "′", "’" -> METRES_PER_FOOT;
                    case "km" -> 1000;
                    default -> throw new IllegalArgumentException(wanted);
                };
        return inRange(text.substring(0, end), scale, least, most, wanted);
    }

    static long millis(String text, int leastSeconds) {
        int end = unitAt(text);
        String wanted = "write a time of " + leastSeconds + " s to a year with its unit, such as 30 min or 6 h, or off";
        double scale =
                switch (text.substring(end).strip().toLowerCase(Locale.ROOT)) {
                    case "s", "sec", "second", "seconds" -> 1;
                    case "m", "min", "mins", "minute", "minutes" -> 60;
                    case "h", "hr", "hrs", "hour", "hours" -> 3600;
                    case "d", "day", "days" -> 86_400;
                    default -> throw new IllegalArgumentException(wanted);
                };
        return Math.round(SECOND * inRange(text.substring(0, end), scale, leastSeconds, 366 * 86_400, wanted));
    }

    /** Reads a size in the decimal units of data plans. */
    static long bytes(String text) {
        int end = unitAt(text);
        String wanted = "write a size with MB, GB or TB, such as 5 GB or 2500 MB, or off";
        double megabytes =
                switch (text.substring(end).strip().toLowerCase(Locale.ROOT).replace("/month", "")) {
                    case "mb", "m" -> 1;
                    case "gb", "g" -> 1e3;
                    case "tb", "t" -> 1e6;
                    default -> throw new IllegalArgumentException(wanted);
                };
        return Math.round(1e6 * inRange(text.substring(0, end), megabytes, 1, 1_000_000_000, wanted));
    }

    private static int unitAt(String text) {
        int end = text.length();
        while (end > 0 && !Character.isDigit(text.charAt(end - 1))) {
            end--;
        }
        return end;
    }

    static String plainMinus(String text) {
        return text.replace('−', '-').replace('–', '-').replace('—', '-').replace('‑', '-');
    }

    /**
     * The range never decides between thousands and decimals, or a number that is too large would quietly become a
     * small one. Only a spelling such as 34.125, as instruments print it and nobody writes thousands, is taken as
     * decimals.
     */
    private static double inRange(String text, double scale, int least, int most, String wanted) {
        List<Double> readings = readings(plainMinus(text));
        if (readings.size() > 1 && !text.matches(".?[1-9]\\d{1,2}\\.\\d\\d[1-9]")) {
            throw new IllegalArgumentException(
                    "this could mean thousands or decimals; write 1200 or 1.2, not 1,200 or 1.200");
        }
        double value = readings.isEmpty() ? Double.NaN : readings.get(0) * scale;
        if (!(value >= least && value <= most)) {
            throw new IllegalArgumentException(wanted);
        }
        return value;
    }

    /**
     * Returns every way to read the number: first with the mark as a decimal point, and then as a separator of
     * thousands.
     */
    private static List<Double> readings(String text) {
        // The usual case needs no regular expression, which would cost the feeder memory for good.
        if (isDigits(text)) {
            return List.of((double) Long.parseLong(text));
        }
        List<Double> readings = new ArrayList<>();
        if (text.matches("[-+]?\\d{0,12}[.,]?\\d{1,20}")) {
            readings.add(Double.parseDouble(text.replace(',', '.')));
        }
        Matcher grouped = Pattern.compile(
                        "([-+]?[1-9]\\d{0,2}([., _'])\\d{3}(?:\\2\\d{3}){0,3})(?:(?!\\2)[.,](\\d{1,20}))?")
                .matcher(text);
        if (grouped.matches()) {
            String fraction = grouped.group(3) == null ? "0" : grouped.group(3);
            readings.add(Double.parseDouble(grouped.group(1).replace(grouped.group(2), "") + "." + fraction));
        }
        return readings;
    }

    private static boolean isDigits(String text) {
        boolean digits = !text.isEmpty() && text.length() <= 12;
        for (int i = 0; i < text.length(); i++) {
            digits &= text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits;
    }
}

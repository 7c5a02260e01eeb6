package tally.feeder.runtime.settings;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Coordinates;

/** A latitude or longitude as maps, receivers and people write it. */
public final class Degrees {
    private static final String NUMBER = "(\\d{1,3}(?:[.,]\\d{1,20})?|[.,]\\d{1,20})";
    private static final String SIXTIETHS = "(\\d{1,3}(?:[.,]\\d{1,20})?)";
    private static final String HEMISPHERE = "(north|south|east|west|[nsew])?";
    private static final Pattern FORM = Pattern.compile(HEMISPHERE + " *([-+])? *" + NUMBER + "(?:(?: *[°:] *| +)"
            + SIXTIETHS + "(?:(?: *[':] *| +)" + SIXTIETHS + " *\"?| *')?| *°)? *" + HEMISPHERE);

    private static final int MAX_PLACE_LENGTH = 200;

    private Degrees() {}

    public static double latitude(String text) {
        return read(text, "ns", 90, "write degrees from -90 to 90, such as 52.5163, 52.5163 N or 52°30'58.7\"N");
    }

    public static double longitude(String text) {
        return read(text, "ew", 180, "write degrees from -180 to 180, such as -1.3777, 1.3777 W or 1°22'39.7\"W");
    }

    /**
     * Reads a latitude and a longitude from one text. It tries each place where they could part, and exactly one
     * reading must result.
     */
    public static Coordinates place(String text) {
        String plain = text.replaceAll("^[(@]|\\)$", "").strip();
        Set<Coordinates> readings = new HashSet<>();
        Matcher gap = Pattern.compile(" *[,;/] *| +|(?<=[NSns])(?=\\d)").matcher(plain);
        while (plain.length() <= MAX_PLACE_LENGTH && gap.find()) {
            try {
                readings.add(new Coordinates(
                        latitude(plain.substring(0, gap.start())), longitude(plain.substring(gap.end()))));
            } catch (IllegalArgumentException e) {
                // The two do not part here.
            }
        }
        if (readings.size() != 1) {
            throw new IllegalArgumentException(
                    "write the latitude and then the longitude in one pair of quotes, such as \"50.05, 8.10\"");
        }
        return readings.iterator().next();
    }

    /** {@code hemispheres} holds the letter of the positive hemisphere, and then that of the negative one. */
    private static double read(String text, String hemispheres, int most, String wanted) {
        String plain = plainMarks(text);
        Matcher form = FORM.matcher(plain);
        if (!form.matches() || (form.group(1) != null && form.group(6) != null)) {
            throw new IllegalArgumentException(wanted);
        }
        String hemisphere = form.group(1) != null ? form.group(1) : form.group(6);
        int side = hemisphere == null ? 0 : hemispheres.indexOf(hemisphere.charAt(0));
        if (side < 0) {
            throw new IllegalArgumentException(
                    "that hemisphere belongs to the other coordinate; are lat and lon swapped?");
        }
        if (hemisphere != null && form.group(2) != null) {
            throw new IllegalArgumentException("give a sign or a hemisphere, not both");
        }
        // "52 30" could be minutes, or a decimal point that went missing.
        boolean unmarked = form.group(4) != null && form.group(5) == null && !plain.matches(".*[°':].*");
        double value = magnitude(form.group(3), form.group(4), form.group(5));
        if (unmarked || Double.isNaN(value) || value > most) {
            throw new IllegalArgumentException(wanted);
        }
        return side == 1 || "-".equals(form.group(2)) ? -value : value;
    }

    /** Returns NaN unless only the last part has a fraction, and minutes and seconds are below 60. */
    private static double magnitude(String degrees, @Nullable String minutes, @Nullable String seconds) {
        double value = Double.parseDouble(degrees.replace(',', '.'));
        if (minutes == null) {
            return value;
        }
        double sixtieths = magnitude(minutes, seconds, null);
        return degrees.matches("\\d+") && sixtieths < 60 ? value + sixtieths / 60 : Double.NaN;
    }

    private static String plainMarks(String text) {
        return Numbers.plainMinus(text)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[º˚]|deg(rees)?", "°")
                .replaceAll("[′’‘´]", "'")
                .replaceAll("[″”“]|''", "\"")
                // Astronomers and surveyors put the mark before the decimals: 52°.5163 is 52.5163°.
                .replaceAll("(?<=\\d)([°'\"])([.,]\\d+)", "$2$1");
    }
}

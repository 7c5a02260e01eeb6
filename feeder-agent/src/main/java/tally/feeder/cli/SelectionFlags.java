package tally.feeder.cli;

import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.query.Selection;
import tally.feeder.archive.query.Vicinity;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Coordinates;
import tally.feeder.runtime.settings.Degrees;
import tally.feeder.runtime.settings.NamedKey;
import tally.feeder.runtime.settings.Numbers;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.wire.PublicKey;

/** The flags with which {@code verify} is asked a question. */
final class SelectionFlags {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu-MM-dd['T'HH:mm[:ss]]")
            .parseLenient()
            .optionalStart()
            .appendOffset("+HH", "Z")
            .optionalEnd()
            .parseStrict()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.MINUTE_OF_HOUR, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final double DEFAULT_WITHIN_METRES = 5000;
    private static final int MAX_WITHIN_METRES = 1_000_000;

    private SelectionFlags() {}

    /** {@code members} only names feeders. Another key is no fault, since it may be a former member's. */
    static Selection read(Invocation call, Map<PublicKey, String> members) throws ParseException {
        boolean onlyNamed = call.has(Flag.ACCEPT);
        Map<PublicKey, String> accepted = new HashMap<>(onlyNamed ? Map.of() : members);
        for (NamedKey each : parse(call, Flag.ACCEPT, NamedKey::parse)) {
            accepted.put(each.key(), each.name().isEmpty() ? members.getOrDefault(each.key(), "") : each.name());
        }
        long from = one(call, Flag.FROM, SelectionFlags::millis, Long.MIN_VALUE);
        long to = one(call, Flag.TO, SelectionFlags::millis, Long.MAX_VALUE);
        if (from >= to) {
            throw new ParseException(
                    "--to must be later than --from; a day alone means its start, so for one day give the next as --to");
        }
        return new Selection(
                accepted,
                onlyNamed,
                from,
                to,
                Set.copyOf(parse(call, Flag.FEEDER, text -> feeder(text, accepted))),
                Set.copyOf(parse(call, Flag.AIRCRAFT, SelectionFlags::address)));
    }

    /** Returns null unless the question is about a place. */
    static @Nullable Vicinity vicinity(Invocation call) throws ParseException {
        if (!call.has(Flag.NEAR)) {
            if (call.has(Flag.WITHIN)) {
                throw new ParseException("--within needs --near");
            }
            return null;
        }
        return new Vicinity(
                one(call, Flag.NEAR, Degrees::place, new Coordinates(0, 0)),
                one(call, Flag.WITHIN, SelectionFlags::metres, DEFAULT_WITHIN_METRES));
    }

    /** A bare number could be metres or kilometres, and the wrong guess would give a list that looks complete. */
    private static double metres(String text) {
        if (text.matches("[\\d., ]*")) {
            throw new IllegalArgumentException("give the unit too, such as 500 m or \"2 km\"");
        }
        return Numbers.metres(text, 1, MAX_WITHIN_METRES);
    }

    private static <T> List<T> parse(Invocation call, Flag flag, Function<String, T> parser) throws ParseException {
        try {
            return call.values(flag).stream()
                    .map(SettingsFile::plainSpaces)
                    .map(parser)
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new ParseException("--" + flag.name() + ": " + e.getMessage());
        }
    }

    private static <T> T one(Invocation call, Flag flag, Function<String, T> parser, T otherwise)
            throws ParseException {
        List<T> values = parse(call, flag, parser);
        if (values.size() > 1) {
            throw new ParseException("give --" + flag.name() + " only once");
        }
        return values.isEmpty() ? otherwise : values.get(0);
    }

    private static long millis(String text) {
        try {
            return OffsetDateTime.parse(
                            text.replaceFirst("(?<=^.{10}) +(?=\\d)", "T")
                                    .replaceFirst("(?i) *UTC$", "Z")
                                    .replace(" ", ""),
                            TIME)
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "write a time such as 2026-12-01, \"2026-12-01 15:00\" or 2026-12-01T16:00:30+01:00; without an offset it is UTC",
                    e);
        }
    }

    private static int address(String text) {
        String digits = text.replaceFirst("(?i)^~?(0x)?", "");
        if (!digits.matches("\\p{XDigit}{6}")) {
            throw new IllegalArgumentException(
                    "write its ICAO address as six hex digits, such as 3c6444, and not its callsign or registration");
        }
        return HexFormat.fromHexDigits(digits) | (text.startsWith("~") ? AircraftAddress.NOT_ICAO : 0);
    }

    private static PublicKey feeder(String text, Map<PublicKey, String> accepted) {
        for (Map.Entry<PublicKey, String> each : accepted.entrySet()) {
            if (!text.isEmpty() && each.getValue().equals(text)) {
                return each.getKey();
            }
        }
        if (!text.contains("=")) {
            throw new IllegalArgumentException(
                    "write its key, or a name that --sink or --accept \"KEY NAME\" gives it");
        }
        return PublicKey.parse(text);
    }
}

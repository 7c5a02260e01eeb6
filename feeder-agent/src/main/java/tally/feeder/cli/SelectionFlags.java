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
import tally.feeder.settings.NamedKey;
import tally.feeder.settings.SettingsFile;
import tally.feeder.verify.Selection;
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

    private SelectionFlags() {}

    static Selection read(Invocation call) throws ParseException {
        Map<PublicKey, String> accepted = new HashMap<>();
        for (NamedKey each : parse(call, Flag.ACCEPT, NamedKey::parse)) {
            accepted.put(each.key(), each.name());
        }
        long from = time(call, Flag.FROM, Long.MIN_VALUE);
        long to = time(call, Flag.TO, Long.MAX_VALUE);
        if (from >= to) {
            throw new ParseException(
                    "--to must be later than --from; a day alone means its start, so for one day give the next as --to");
        }
        return new Selection(
                accepted,
                from,
                to,
                Set.copyOf(parse(call, Flag.FEEDER, text -> feeder(text, accepted))),
                Set.copyOf(parse(call, Flag.AIRCRAFT, SelectionFlags::address)));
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

    private static long time(Invocation call, Flag flag, long otherwise) throws ParseException {
        List<Long> times = parse(call, flag, SelectionFlags::millis);
        if (times.size() > 1) {
            throw new ParseException("give --" + flag.name() + " only once");
        }
        return times.isEmpty() ? otherwise : times.get(0);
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
        String digits = text.replaceFirst("(?i)^(0x|~)", "");
        if (!digits.matches("\\p{XDigit}{6}")) {
            throw new IllegalArgumentException(
                    "write its ICAO address as six hex digits, such as 3c6444, and not its callsign or registration");
        }
        return HexFormat.fromHexDigits(digits);
    }

    private static PublicKey feeder(String text, Map<PublicKey, String> accepted) {
        for (Map.Entry<PublicKey, String> each : accepted.entrySet()) {
            if (!text.isEmpty() && each.getValue().equals(text)) {
                return each.getKey();
            }
        }
        if (!text.contains("=")) {
            throw new IllegalArgumentException("write its key, or a name that --accept \"KEY NAME\" gives it");
        }
        return PublicKey.parse(text);
    }
}

package tally.feeder.runtime.settings;

import static tally.feeder.runtime.Millis.NEVER;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;

/** Parsers for the settings whose values are neither plain numbers nor part of the protocol. */
public final class ValueParsers {
    private static final int MIN_QUIET_LIMIT_SECONDS = 5;

    private ValueParsers() {}

    public static boolean isOff(String text) {
        return text.equalsIgnoreCase("off") || text.equalsIgnoreCase("none") || text.equalsIgnoreCase("no");
    }

    public static boolean onOrOff(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "on", "yes", "true", "1" -> true;
            case "off", "none", "no", "false", "0" -> false;
            default -> throw new IllegalArgumentException("write on or off");
        };
    }

    /** Returns a device's path or a HOST:PORT as it is shown, or nothing for off. */
    public static Optional<String> receiver(String text) {
        if (isOff(text)) {
            return Optional.empty();
        } else if (Path.of(text).isAbsolute()) {
            return Optional.of(text);
        } else if (!text.contains(":")) {
            throw new IllegalArgumentException("write HOST:PORT (127.0.0.1:30005), a device's whole path, or off");
        }
        return Optional.of(Endpoint.parse(text).toString());
    }

    /** Returns 0 for auto. */
    public static int baud(String text) {
        return text.equalsIgnoreCase("auto") ? 0 : Numbers.whole(text, 1200, 12_000_000);
    }

    /** Returns milliseconds, or NEVER for off. */
    public static long quietLimit(String text) {
        return isOff(text) ? NEVER : Numbers.millis(text, MIN_QUIET_LIMIT_SECONDS);
    }

    /** Returns 0 for off. */
    public static long bytesOrOff(String text) {
        return isOff(text) ? 0 : Numbers.bytes(text);
    }

    /** Returns nothing for auto. */
    public static Optional<ClockClass> clock(String text) {
        StringBuilder names = new StringBuilder("auto");
        for (ClockClass clock : ClockClass.values()) {
            if (clock.label().equalsIgnoreCase(text.replace('-', '_'))) {
                return Optional.of(clock);
            }
            names.append(", ").append(clock.label());
        }
        if (!text.equalsIgnoreCase("auto")) {
            throw new IllegalArgumentException("write one of " + names);
        }
        return Optional.empty();
    }

    public static Path path(String text) {
        if (text.startsWith("~")) {
            throw new IllegalArgumentException("write the whole path, without ~");
        }
        return Path.of(text);
    }

    public static Optional<Path> pathOrOff(String text) {
        return isOff(text) ? Optional.empty() : Optional.of(path(text));
    }

    /** Requires the ending that node_exporter reads, which also keeps a slip from replacing some other file. */
    static Optional<Path> metricsFile(String text) {
        if (!isOff(text) && !text.endsWith(".prom")) {
            throw new IllegalArgumentException(
                    "node_exporter reads only files that end in .prom; name such a file, or write off");
        }
        return pathOrOff(text);
    }
}

package tally.feeder.settings;

import static tally.feeder.limit.Millis.NEVER;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Place;
import tally.feeder.wire.RelayAddress;

/**
 * Everything that the feeder is told.
 *
 * @param sources one or two; the 1090 MHz one first
 * @param placeholder whether the place that is set is 0, 0, and so not sent
 * @param ceiling observation bytes a second
 * @param budget bytes a month, or 0
 */
public record FeederSettings(
        List<SourceSetting> sources,
        RelaySettings relays,
        @Nullable Place place,
        boolean placeholder,
        int ceiling,
        long budget,
        Path state) {
    /** Two seconds of it, which may come at once, still fit in the backlog. */
    public static final int MAX_CEILING = 2_000_000;

    /** Two seconds of it hold the longest reception several times. */
    private static final int MIN_CEILING = 1000;

    /** A signed batch each second, with its headers, takes most of this. */
    private static final long MIN_BUDGET_PER_RELAY = 1_000_000_000;

    private static final int MIN_QUIET_LIMIT_SECONDS = 5;

    /** {@code where} names the settings file, for an error about something that is missing from it. */
    public static FeederSettings read(Entries entries, String where, Geoid geoid) throws BadSetting {
        List<SourceSetting> sources = sources(entries);
        Place place = PlaceSetting.read(entries, geoid);
        int ceiling = entries.get(Setting.CEILING).read(text -> Numbers.whole(text, MIN_CEILING, MAX_CEILING));
        Path state = entries.get(Setting.STATE).path();
        MetricsSetting.read(entries, null);
        RelaySettings relays = RelaySettings.read(entries, where);
        long budget = entries.get(Setting.BUDGET).read(text -> budget(text, relays.slots()));
        return new FeederSettings(sources, relays, place, PlaceSetting.isPlaceholder(entries), ceiling, budget, state);
    }

    public static List<SourceSetting> sources(Entries entries) throws BadSetting {
        int baud = entries.get(Setting.BAUD)
                .read(text -> text.equalsIgnoreCase("auto") ? 0 : Numbers.whole(text, 1200, 12_000_000));
        ClockClass clock = clock(entries.get(Setting.CLOCK));
        long quietLimit = entries.get(Setting.QUIET_LIMIT).read(FeederSettings::quietLimit);
        List<SourceSetting> sources = new ArrayList<>();
        for (Setting setting : List.of(Setting.SOURCE, Setting.UAT)) {
            Entry entry = entries.get(setting);
            if (Entry.isOff(entry.value())) {
                continue;
            }
            Endpoint endpoint = entry.read(FeederSettings::endpointOrDevice).orElse(null);
            String address = endpoint == null ? entry.value() : endpoint.toString();
            if (!sources.isEmpty() && sources.get(0).address().equals(address)) {
                throw entry.refuse("source is the same; for 978 MHz alone, set source = off");
            }
            sources.add(new SourceSetting(
                    setting == Setting.UAT,
                    address,
                    endpoint,
                    baud,
                    clock,
                    setting == Setting.UAT ? NEVER : quietLimit));
        }
        if (sources.isEmpty()) {
            throw entries.get(Setting.SOURCE).refuse("uat is off too, so there is nothing to feed; set one of them");
        }
        return List.copyOf(sources);
    }

    /** Checks one value by itself, for a question that can be asked again. */
    public static void validate(Entry entry) throws BadSetting {
        entry.read(text -> switch (entry.setting()) {
            case SOURCE, UAT -> Entry.isOff(text) ? text : endpointOrDevice(text);
            case RELAY -> RelayAddress.parse(text);
            case LAT -> Degrees.latitude(text);
            case LON -> Degrees.longitude(text);
            case ALT, ALT_MSL -> PlaceSetting.height(text);
            case BUDGET -> budget(text, 1);
            case PRECISION -> PlaceSetting.precision(text);
            default -> text;
        });
    }

    public Path hintsFile() {
        return state.resolve("hints");
    }

    private static long budget(String text, int relays) {
        long bytes = Entry.isOff(text) ? 0 : Numbers.bytes(text);
        if (!Entry.isOff(text) && bytes < relays * MIN_BUDGET_PER_RELAY) {
            throw new IllegalArgumentException(
                    "each relay needs 1 GB a month at least; write " + relays + " GB or more");
        }
        return bytes;
    }

    private static long quietLimit(String text) {
        return Entry.isOff(text) ? NEVER : Numbers.millis(text, MIN_QUIET_LIMIT_SECONDS);
    }

    private static Optional<Endpoint> endpointOrDevice(String text) {
        if (Path.of(text).isAbsolute()) {
            return Optional.empty();
        }
        if (!text.contains(":")) {
            throw new IllegalArgumentException("write HOST:PORT (127.0.0.1:30005), a device's whole path, or off");
        }
        return Optional.of(Endpoint.parse(text));
    }

    private static @Nullable ClockClass clock(Entry entry) throws BadSetting {
        StringBuilder names = new StringBuilder("auto");
        for (ClockClass clock : ClockClass.values()) {
            if (clock.label().equalsIgnoreCase(entry.value().replace('-', '_'))) {
                return clock;
            }
            names.append(", ").append(clock.label());
        }
        if (!entry.value().equalsIgnoreCase("auto")) {
            throw entry.refuse("write one of " + names);
        }
        return null;
    }
}

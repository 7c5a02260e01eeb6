package tally.feeder.feed.settings;

import static tally.feeder.runtime.Millis.NEVER;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Numbers;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.ValueParsers;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Geoid;
import tally.feeder.wire.Place;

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
    /** Two seconds at this rate, which may come at once, still fit in the backlog. */
    private static final int MAX_CEILING = 2_000_000;

    /** Two seconds at this rate hold the longest reception several times. */
    private static final int MIN_CEILING = 1000;

    /** A signed batch each second, with its headers, takes most of this. */
    private static final long MIN_BUDGET_PER_RELAY = 1_000_000_000;

    /** {@code where} names the settings file, for an error about something that is missing from it. */
    public static FeederSettings read(Entries entries, String where, Geoid geoid) throws BadSetting {
        entries.validate();
        List<SourceSetting> sources = sources(entries);
        Place place = PlaceSetting.read(entries, geoid);
        RelaySettings relays = RelaySettings.read(entries, where);
        long budget = entries.get(FeederSetting.BUDGET).read(text -> budget(text, relays.slots()));
        return new FeederSettings(
                sources,
                relays,
                place,
                PlaceSetting.isPlaceholder(entries),
                entries.value(FeederSetting.CEILING),
                budget,
                entries.value(FeederSetting.STATE));
    }

    public static List<SourceSetting> sources(Entries entries) throws BadSetting {
        List<SourceSetting> sources = new ArrayList<>();
        for (Setting<Optional<String>> setting : List.of(FeederSetting.SOURCE, FeederSetting.UAT)) {
            String address = entries.value(setting).orElse(null);
            if (address == null) {
                continue;
            } else if (!sources.isEmpty() && sources.get(0).address().equals(address)) {
                throw entries.get(setting).refuse("source is the same; for 978 MHz alone, set source = off");
            }
            boolean uat = setting == FeederSetting.UAT;
            sources.add(new SourceSetting(
                    uat,
                    address,
                    address.startsWith("/") ? null : Endpoint.parse(address),
                    entries.value(FeederSetting.BAUD),
                    entries.value(FeederSetting.CLOCK).orElse(null),
                    uat ? NEVER : entries.value(FeederSetting.QUIET_LIMIT)));
        }
        if (sources.isEmpty()) {
            throw entries.get(FeederSetting.SOURCE)
                    .refuse("uat is off too, so there is nothing to feed; set one of them");
        }
        return List.copyOf(sources);
    }

    public Path hintsFile() {
        return state.resolve("hints");
    }

    static int ceiling(String text) {
        return Numbers.whole(text, MIN_CEILING, MAX_CEILING);
    }

    static long budget(String text, int relays) {
        long bytes = ValueParsers.bytesOrOff(text);
        if (bytes > 0 && bytes < relays * MIN_BUDGET_PER_RELAY) {
            throw new IllegalArgumentException(
                    "each relay needs 1 GB a month at least; write " + relays + " GB or more");
        }
        return bytes;
    }
}

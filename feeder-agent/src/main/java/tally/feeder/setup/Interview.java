package tally.feeder.setup;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tally.feeder.batch.LineCost;
import tally.feeder.loop.Host;
import tally.feeder.problem.Format;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.Entry;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsEditor;
import tally.feeder.settings.SourceSetting;
import tally.feeder.wire.Observations;
import tally.feeder.wire.PublicKey;

/** The questions of {@code setup}. Each offers the present value, so asking again loses no answer. */
final class Interview {
    private static final Set<Setting<?>> PLACE =
            Set.of(Setting.LAT, Setting.LON, Setting.ALT, Setting.ALT_MSL, Setting.PRECISION);

    private final Host host;
    private final Dialogue owner;
    private final Autodetect autodetect;
    /** It is not offered the usual port, which is the first antenna's. */
    private final boolean furtherAntenna;

    private Entries entries;

    Interview(Host host, Dialogue owner, Autodetect autodetect, Entries entries, boolean furtherAntenna) {
        this.furtherAntenna = furtherAntenna;
        this.host = host;
        this.owner = owner;
        this.autodetect = autodetect;
        this.entries = entries;
    }

    /** The result has no relay if the owner knows of none yet. */
    Entries run(PublicKey key) throws BadSetting, IOException {
        List<SourceSetting> sources = askSources();
        owner.say("This feeder's key, which a relay's or a sink's operator may ask for, is " + key);
        askRelays();
        askBudget(sources);
        askPlace();
        return entries;
    }

    private List<SourceSetting> askSources() throws IOException {
        while (true) {
            try {
                ask(
                        "1090 MHz receiver (HOST:PORT, a serial device, or off)",
                        Setting.SOURCE,
                        furtherAntenna && !entries.has(Setting.SOURCE) ? "" : current(Setting.SOURCE));
                ask("978 MHz UAT receiver (HOST:PORT, a serial device, or off)", Setting.UAT, current(Setting.UAT));
                return FeederSettings.sources(entries);
            } catch (BadSetting e) {
                owner.say("  " + e.getMessage());
            }
        }
    }

    private void askRelays() throws BadSetting, IOException {
        List<Entry> relays = new ArrayList<>();
        for (Entry relay : entries.every(Setting.RELAY)) {
            if (owner.confirm("Keep the relay " + relay.value() + "?", true)) {
                relays.add(relay);
            }
        }
        if (relays.isEmpty()) {
            owner.say(
                    "A relay's operator publishes it as HOST:PORT=KEY. It must accept wire version 1, which today's reference relays do not.");
            owner.say(
                    "If you know of none, press Enter, and run your own with tally-feeder sink: see sink.md in /usr/share/doc/tally-feeder.");
        }
        for (Entry more;
                (more = owner.ask(relays.isEmpty() ? "Relay" : "Another relay (Enter for none)", Setting.RELAY, ""))
                        != null; ) {
            if (addRelay(relays, more)) {
                owner.say("  That address or key was already named, and now stands once.");
            }
        }
        entries = entries.without(Set.of(Setting.RELAY)).overriddenBy(Entries.of(relays));
    }

    /** Returns whether it replaced one with the same address or key. */
    static boolean addRelay(List<Entry> relays, Entry relay) {
        boolean replaced = relays.removeIf(known -> SettingsEditor.replaces(relay, known));
        relays.add(relay);
        return replaced;
    }

    private void askBudget(List<SourceSetting> sources) throws BadSetting, IOException {
        long[] bytes = {0};
        SourceProbe.of(host, sources, 2 * SECOND, heard -> bytes[0] += Observations.sizeOf(heard));
        long monthly = LineCost.ofBatch(bytes[0] * SECOND / SourceProbe.SAMPLE_MILLIS) * (30 * DAY / SECOND);
        owner.say(
                bytes[0] == 0
                        ? "Nothing is heard just now. Without a budget, each aircraft in view costs about 0.5 GB a month for each relay."
                        : "Without a budget, traffic like that of just now would take about " + Format.bytes(monthly)
                                + " a month for each relay.");
        boolean metered = !entries.get(Setting.BUDGET).isOff();
        if (owner.confirm("Is the line metered?", metered)) {
            ask("Upload a month (5 GB)", Setting.BUDGET, metered ? current(Setting.BUDGET) : "");
        } else if (metered) {
            entries = entries.without(Set.of(Setting.BUDGET));
        }
    }

    private void askPlace() throws BadSetting, IOException {
        owner.say("Multilateration needs the antenna's place. A place that is sent becomes public: relays pass it on.");
        if (!owner.confirm("Send a place?", entries.has(Setting.LAT))) {
            entries = entries.without(PLACE);
            return;
        }
        Optional<Autodetect.Found> found = entries.has(Setting.LAT) ? Optional.empty() : autodetect.place();
        found.ifPresent(place -> owner.say("Found a place in " + place.file()
                + (place.isApproximate() ? ". It is approximate: PiAware's can be 250 m off." : ".")));
        boolean aboveSea = !entries.has(Setting.ALT) && autodetect.knowsSeaLevel();
        Setting<?> height = aboveSea ? Setting.ALT_MSL : Setting.ALT;
        if (!aboveSea) {
            owner.say(
                    "The ellipsoid is up to 100 m from sea level. To give a height above sea level, install proj-data.");
        }
        ask("Latitude", Setting.LAT, found.map(Autodetect.Found::lat).orElse(current(Setting.LAT)));
        ask("Longitude", Setting.LON, found.map(Autodetect.Found::lon).orElse(current(Setting.LON)));
        ask(
                "Antenna height above " + (aboveSea ? "sea level" : "the WGS84 ellipsoid") + " (34 m, 112 ft)",
                height,
                found.filter(place -> aboveSea).map(Autodetect.Found::height).orElse(current(height)));
        ask(
                "Round the place to how many metres? 0 is exact; any more takes the receiver out of multilateration",
                Setting.PRECISION,
                current(Setting.PRECISION));
    }

    private void ask(String question, Setting<?> setting, String offer) throws BadSetting, IOException {
        Entry answer = owner.askUntilAnswered(question, setting, offer);
        // A default that is merely confirmed gets no line.
        if (entries.has(setting) || !answer.value().equals(setting.fallback()) || setting == Setting.SOURCE) {
            entries = entries.overriddenBy(Entries.of(List.of(answer)));
        }
    }

    private String current(Setting<?> setting) {
        return entries.has(setting) || setting.fallback() != null
                ? entries.get(setting).value()
                : "";
    }
}

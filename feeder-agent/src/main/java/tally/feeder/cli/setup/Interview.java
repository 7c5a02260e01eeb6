package tally.feeder.cli.setup;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.feed.thinning.UplinkCost;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.wire.Observations;
import tally.feeder.wire.PublicKey;

/** The questions of {@code setup}. Each offers the present value, so asking again loses no answer. */
final class Interview {
    static final Set<Setting<?>> PLACE = Set.of(
            FeederSetting.LAT, FeederSetting.LON, FeederSetting.ALT, FeederSetting.ALT_MSL, FeederSetting.PRECISION);

    private final Host host;
    private final Dialogue owner;
    private final Autodetect autodetect;
    /** A further antenna is not offered the usual port, which belongs to the first antenna. */
    private final boolean furtherAntenna;

    private Entries entries;
    private long bytesPerSecond;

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

    /** Returns the bytes of receptions that were heard in a second during the interview. */
    long bytesPerSecond() {
        return bytesPerSecond;
    }

    private List<SourceSetting> askSources() throws IOException {
        while (true) {
            try {
                ask(
                        "1090 MHz receiver (HOST:PORT, a serial device, or off)",
                        FeederSetting.SOURCE,
                        furtherAntenna && !entries.has(FeederSetting.SOURCE) ? "" : current(FeederSetting.SOURCE));
                ask(
                        "978 MHz UAT receiver (HOST:PORT, a serial device, or off)",
                        FeederSetting.UAT,
                        current(FeederSetting.UAT));
                return FeederSettings.sources(entries);
            } catch (BadSetting e) {
                owner.say("  " + e.getMessage());
            }
        }
    }

    private void askRelays() throws BadSetting, IOException {
        List<Entry> relays = new ArrayList<>();
        for (Entry relay : entries.every(FeederSetting.RELAY)) {
            if (owner.confirm("Keep the relay " + relay.value() + "?", true)) {
                relays.add(relay);
            }
        }
        if (relays.isEmpty()) {
            owner.say(
                    "A relay's operator publishes it as HOST:PORT=KEY. It must accept wire version 1, which today's reference relays do not.");
            owner.say("If you know of none, press Enter. You can then keep your own archive on this machine.");
        }
        for (Entry more;
                (more = owner.ask(
                                relays.isEmpty() ? "Relay" : "Another relay (Enter for none)", FeederSetting.RELAY, ""))
                        != null; ) {
            if (EditedFile.add(relays, more)) {
                owner.say("  That address or key was already named, and now stands once.");
            }
        }
        entries = entries.without(Set.of(FeederSetting.RELAY)).overriddenBy(Entries.of(relays));
    }

    private void askBudget(List<SourceSetting> sources) throws BadSetting, IOException {
        long[] bytes = {0};
        SourceProbe.of(host, sources, 2 * SECOND, heard -> bytes[0] += Observations.sizeOf(heard));
        bytesPerSecond = bytes[0] * SECOND / SourceProbe.SAMPLE_MILLIS;
        long monthly = UplinkCost.ofBatch(bytesPerSecond) * (30 * DAY / SECOND);
        owner.say(
                bytes[0] == 0
                        ? "Nothing is heard just now. Without a budget, each aircraft in view costs about 0.5 GB a month for each relay."
                        : "Without a budget, traffic like that of just now would take about " + Format.bytes(monthly)
                                + " a month for each relay.");
        boolean metered = !entries.get(FeederSetting.BUDGET).isOff();
        if (owner.confirm("Is the line metered?", metered)) {
            ask("Upload a month (5 GB)", FeederSetting.BUDGET, metered ? current(FeederSetting.BUDGET) : "");
        } else if (metered) {
            entries = entries.without(Set.of(FeederSetting.BUDGET));
        }
    }

    private void askPlace() throws BadSetting, IOException {
        owner.say("Multilateration needs the antenna's place. A place that is sent becomes public: relays pass it on.");
        if (!owner.confirm("Send a place?", entries.has(FeederSetting.LAT))) {
            entries = entries.without(PLACE);
            return;
        }
        Optional<Autodetect.Found> found = entries.has(FeederSetting.LAT) ? Optional.empty() : autodetect.place();
        found.ifPresent(place -> owner.say("Found a place in " + place.file()
                + (place.isApproximate() ? ". It is approximate: PiAware's can be 250 m off." : ".")));
        boolean aboveSea = !entries.has(FeederSetting.ALT) && autodetect.knowsSeaLevel();
        Setting<?> height = aboveSea ? FeederSetting.ALT_MSL : FeederSetting.ALT;
        if (!aboveSea) {
            owner.say(
                    "The ellipsoid is up to 100 m from sea level. To give a height above sea level, install proj-data.");
        }
        ask("Latitude", FeederSetting.LAT, found.map(Autodetect.Found::lat).orElse(current(FeederSetting.LAT)));
        ask("Longitude", FeederSetting.LON, found.map(Autodetect.Found::lon).orElse(current(FeederSetting.LON)));
        ask(
                "Antenna height above " + (aboveSea ? "sea level" : "the WGS84 ellipsoid") + " (34 m, 112 ft)",
                height,
                found.filter(place -> aboveSea).map(Autodetect.Found::height).orElse(current(height)));
        ask(
                "Round the place to how many metres? 0 is exact; any more takes the receiver out of multilateration",
                FeederSetting.PRECISION,
                current(FeederSetting.PRECISION));
    }

    private void ask(String question, Setting<?> setting, String offer) throws BadSetting, IOException {
        Entry answer = owner.askUntilAnswered(question, setting, offer);
        // A default that is merely confirmed gets no line.
        if (entries.has(setting) || !answer.value().equals(setting.fallback()) || setting == FeederSetting.SOURCE) {
            entries = entries.overriddenBy(Entries.of(List.of(answer)));
        }
    }

    private String current(Setting<?> setting) {
        return entries.has(setting) || setting.fallback() != null
                ? entries.get(setting).value()
                : "";
    }
}

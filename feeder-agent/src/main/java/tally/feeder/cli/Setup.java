package tally.feeder.cli;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tally.feeder.batch.Budget;
import tally.feeder.host.GeoidGrid;
import tally.feeder.host.Host;
import tally.feeder.host.TextFiles;
import tally.feeder.problem.Format;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.Entry;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;
import tally.feeder.wire.Observations;

/** The {@code setup} command. Nothing but the key is written until every setting has been understood and tried. */
final class Setup {
    private static final Set<Setting> PLACE =
            Set.of(Setting.LAT, Setting.LON, Setting.ALT, Setting.ALT_MSL, Setting.PRECISION);
    private static final String UNIT = "tally-feeder.service";

    private final Host host;
    private final Invocation call;
    private final Dialogue owner;
    private final Path root;
    private final Autodetect autodetect;
    private Entries entries = Entries.NONE;

    /** {@code root} is where /etc, /dev and /run are looked for. */
    Setup(Host host, Invocation call, Dialogue owner, Path root) {
        this.host = host;
        this.call = call;
        this.owner = owner;
        this.root = root;
        autodetect = new Autodetect(host, root);
    }

    int run() throws BadSetting, IOException {
        Path file = Path.of(call.config()).toAbsolutePath();
        if (!Files.isWritable(requireNonNull(file.getParent()))) {
            throw new IOException("no permission to write " + file + "; run sudo tally-feeder setup");
        }
        Entries flags = call.flagged();
        boolean asking = !flags.has(Setting.RELAY);
        entries = existing(file, asking).overriddenBy(flags);
        findSources(asking);
        if (asking) {
            askSources();
            askRelays();
            askBudget();
            askPlace();
        }
        FeederSettings settings = call.interpret(entries);
        String text = SettingsFile.write(entries, Setting.ofFeeder());
        KeyFile.loadOrCreate(settings.state());
        owner.say("");
        owner.say("This is what was understood, and how it works:");
        Checklist list = new Checklist(owner.out());
        new Check(host, settings, list).run();
        boolean passes = list.passes();
        boolean write = asking
                ? owner.confirm(
                        passes ? "Save and start?" : "Save and start anyway? The feeder keeps trying.",
                        passes || call.has(Flag.FORCE))
                : passes || call.has(Flag.FORCE);
        if (!write) {
            owner.say("The settings were not changed." + (asking ? "" : " To write them anyway, add --force."));
            return Exit.FAILED;
        }
        try {
            TextFiles.replace(Files.exists(file) ? file.toRealPath() : file, text, TextFiles.READABLE);
        } catch (IOException e) {
            throw new IOException("cannot write " + file + ": " + TextFiles.explain(e), e);
        }
        owner.say("Wrote " + file + ". Back up " + settings.state().resolve(KeyFile.NAME)
                + ": it is this antenna's name.");
        return start();
    }

    private Entries existing(Path file, boolean asking) throws BadSetting, IOException {
        try {
            return Files.exists(file) ? call.filed() : Entries.NONE;
        } catch (BadSetting e) {
            if (!asking || !owner.confirm(e.getMessage() + ". Start afresh?", false)) {
                throw e;
            }
            return Entries.NONE;
        }
    }

    private void findSources(boolean asking) throws BadSetting, IOException {
        if (entries.has(Setting.SOURCE)) {
            return;
        }
        Optional<String> source = autodetect.decoder(false, 30005, 30002);
        Optional<String> uat = entries.has(Setting.UAT) ? Optional.empty() : autodetect.decoder(true, 30978);
        source.ifPresent(address -> owner.say("Found a decoder at " + address + "."));
        uat.ifPresent(address -> owner.say("Found dump978 at " + address + "."));
        List<String> devices = autodetect.serialDevices();
        devices.forEach(device -> owner.say("Found the serial device " + device + "."));
        // Without the owner's yes, a device that may be a GPS or a modem is not sent a receiver's start commands.
        if (source.isEmpty() && asking && devices.size() == 1) {
            source = Optional.of(devices.get(0));
        }
        if (uat.isPresent()) {
            set(List.of(new Entry(Setting.UAT, uat.get(), "found")));
        }
        if (source.isPresent() || uat.isPresent()) {
            set(List.of(new Entry(Setting.SOURCE, source.orElse("off"), "found")));
        }
    }

    private void askSources() throws BadSetting, IOException {
        set(List.of(
                owner.insist(
                        "1090 MHz receiver (HOST:PORT, a serial device, or off)",
                        Setting.SOURCE,
                        current(Setting.SOURCE)),
                owner.insist(
                        "978 MHz UAT receiver (HOST:PORT, a serial device, or off)",
                        Setting.UAT,
                        current(Setting.UAT))));
    }

    private void askRelays() throws BadSetting, IOException {
        List<Entry> relays = new ArrayList<>();
        for (Entry relay : entries.every(Setting.RELAY)) {
            if (owner.confirm("Keep the relay " + relay.value() + "?", true)) {
                relays.add(relay);
            }
        }
        if (relays.isEmpty()) {
            owner.say("A relay's operator publishes it as HOST:PORT=KEY. It must accept wire version 1.");
            relays.add(owner.insist("Relay", Setting.RELAY, ""));
        }
        for (Entry more; (more = owner.ask("Another relay (Enter for none)", Setting.RELAY, "")) != null; ) {
            relays.add(more);
        }
        set(relays);
    }

    private void askBudget() throws BadSetting, IOException {
        long[] bytes = {0};
        SourceProbe.of(
                host, FeederSettings.sources(entries), 2 * SECOND, heard -> bytes[0] += Observations.sizeOf(heard));
        long monthly = Budget.batchBytes(bytes[0] * SECOND / SourceProbe.SAMPLE_MILLIS) * (30 * DAY / SECOND);
        owner.say(
                bytes[0] == 0
                        ? "Nothing is heard just now. Without a budget, each aircraft in view costs about 0.5 GB a month for each relay."
                        : "Without a budget, traffic like that of just now would take about " + Format.bytes(monthly)
                                + " a month for each relay.");
        String budget = current(Setting.BUDGET);
        if (owner.confirm("Is the line metered?", !budget.equalsIgnoreCase("off"))) {
            set(List.of(owner.insist(
                    "Upload a month (5 GB)", Setting.BUDGET, budget.equalsIgnoreCase("off") ? "" : budget)));
        } else {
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
        found.ifPresent(place -> owner.say("Found a place in " + place.file() + "."));
        boolean aboveSea = !entries.has(Setting.ALT) && Files.exists(GeoidGrid.EGM96);
        Setting height = aboveSea ? Setting.ALT_MSL : Setting.ALT;
        if (!aboveSea) {
            owner.say(
                    "The ellipsoid is up to 100 m from sea level. To give a height above sea level, install proj-data.");
        }
        set(List.of(
                owner.insist(
                        "Latitude",
                        Setting.LAT,
                        found.map(Autodetect.Found::lat).orElse(current(Setting.LAT))),
                owner.insist(
                        "Longitude",
                        Setting.LON,
                        found.map(Autodetect.Found::lon).orElse(current(Setting.LON))),
                owner.insist(
                        "Antenna height above " + (aboveSea ? "sea level" : "the WGS84 ellipsoid") + " (34 m, 112 ft)",
                        height,
                        current(height)),
                owner.insist(
                        "Round the place to how many metres? 0 is exact",
                        Setting.PRECISION,
                        current(Setting.PRECISION))));
    }

    private String current(Setting setting) {
        return entries.has(setting) || setting.fallback() != null
                ? entries.get(setting).value()
                : "";
    }

    private void set(List<Entry> answers) throws BadSetting {
        entries = entries.overriddenBy(Entries.of(answers));
    }

    private int start() throws IOException {
        if (!call.config().equals(call.unit().config()) || !Files.isDirectory(root.resolve("run/systemd/system"))) {
            owner.say("No service was started. Feed with: tally-feeder run --config " + call.config());
            return Exit.OK;
        }
        if (!systemctl("enable") || !systemctl("restart")) {
            throw new IOException("the service did not start; see journalctl -u tally-feeder");
        }
        owner.say("The service is running. Look in with tally-feeder status, or journalctl -u tally-feeder.");
        return Exit.OK;
    }

    private static boolean systemctl(String verb) throws IOException {
        Process process = new ProcessBuilder("systemctl", "--quiet", verb, UNIT)
                .inheritIO()
                .start();
        return process.onExit().join().exitValue() == 0;
    }
}

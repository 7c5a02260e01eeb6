package tally.feeder.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tally.feeder.loop.Host;
import tally.feeder.problem.Advice;
import tally.feeder.problem.ProblemKind;
import tally.feeder.service.Configuration;
import tally.feeder.service.KeyFile;
import tally.feeder.service.Unit;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.Entry;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsEditor;
import tally.feeder.settings.SettingsFile;
import tally.feeder.system.ServiceUser;
import tally.feeder.system.TextFiles;
import tally.feeder.wire.PublicKey;

/** The {@code setup} command. Nothing but the key is written until every setting has been understood and tried. */
public final class Setup {
    private static final int AVR_PORT = 30002;

    private final Host host;
    private final Configuration configuration;
    private final Dialogue owner;
    private final Path root;
    private final Autodetect autodetect;
    private final Path file;
    private Entries entries = Entries.NONE;
    /** The file as it was read. */
    private byte[] original = new byte[0];

    /** {@code root} is where /etc, /dev and /run are looked for. */
    public Setup(Host host, Configuration configuration, Dialogue owner, Path root) {
        this.host = host;
        this.configuration = configuration;
        this.owner = owner;
        this.root = root;
        autodetect = new Autodetect(host, root);
        file = Path.of(configuration.file()).toAbsolutePath();
    }

    /** Returns whether it succeeded. With {@code force} it saves settings that fail their check. */
    public boolean run(List<String> removedRelays, boolean force) throws BadSetting, IOException {
        if (Advice.isInContainer()) {
            throw new IOException(
                    "a container takes its settings from TALLY_ variables; tally-feeder check tries them");
        } else if (!Files.isWritable(requireNonNull(file.getParent()))) {
            throw new IOException("no permission to write " + file + "; run sudo tally-feeder setup");
        }
        Entries flags = withWholePaths(configuration.flags());
        SettingsEditor editor = open(flags.all().isEmpty() && removedRelays.isEmpty());
        boolean configured = entries.has(Setting.RELAY);
        boolean asking = removedRelays.isEmpty()
                && !flags.has(Setting.RELAY)
                && (!configured || flags.all().isEmpty());
        List<Entry> relays = entries.every(Setting.RELAY);
        for (String address : removedRelays) {
            Entry removed = new Entry(Setting.RELAY, SettingsFile.plainSpaces(address), "--remove-relay");
            remove(removed, relays, flags.has(Setting.RELAY));
            editor.deleteRelay(removed);
        }
        flags.every(Setting.RELAY).forEach(relay -> Interview.addRelay(relays, relay));
        entries = entries.overriddenBy(flags).overriddenBy(Entries.of(relays));
        if (!entries.has(Setting.SOURCE) && (asking || !configured)) {
            findSources(asking);
        }
        if (!(asking ? interview(force) : passes(configuration.feederSettings(entries)) || force)) {
            owner.say("The settings were not changed." + (asking ? "" : " To write them anyway, add --force."));
            return false;
        }
        editor.apply(entries);
        save(editor);
        return start();
    }

    private static void remove(Entry removed, List<Entry> relays, boolean addsAnother) throws BadSetting {
        String named =
                String.join(", ", relays.stream().map(SettingsEditor::addressOf).toList());
        if (!relays.removeIf(relay -> SettingsEditor.addressOf(relay).equals(SettingsEditor.addressOf(removed)))) {
            throw removed.refuse(
                    "no relay has this address; those that are set: " + (named.isEmpty() ? "none" : named));
        } else if (relays.isEmpty() && !addsAnother) {
            throw removed.refuse("it is the only relay; name another with --relay, or stop the service");
        }
    }

    /** The service runs in another folder, where a relative state would be a second identity. */
    private static Entries withWholePaths(Entries flags) throws BadSetting {
        List<Entry> whole = new ArrayList<>();
        for (Entry entry : flags.all()) {
            boolean path = entry.setting().isPath() && !entry.isOff();
            whole.add(
                    path
                            ? new Entry(
                                    entry.setting(),
                                    entry.path().toAbsolutePath().normalize().toString(),
                                    entry.origin())
                            : entry);
        }
        return Entries.of(whole);
    }

    private SettingsEditor open(boolean mayAsk) throws BadSetting, IOException {
        if (Files.notExists(file)) {
            return new SettingsEditor(SettingsFile.template(Setting.ofFeeder()).getBytes(UTF_8), Setting.ofFeeder());
        }
        boolean understood = true;
        try {
            // Before it is interpreted, so that no change can slip in unseen between the two readings.
            original = Files.isReadable(file) ? TextFiles.readBytes(file) : original;
            entries = configuration.inFile();
        } catch (BadSetting e) {
            if (!mayAsk || !owner.confirm(e.getMessage() + ". Turn its lines into comments and start afresh?", false)) {
                throw e;
            }
            understood = false;
        }
        SettingsEditor editor = new SettingsEditor(TextFiles.readBytes(file), Setting.ofFeeder());
        if (!understood) {
            editor.commentOutAll();
        }
        return editor;
    }

    private void findSources(boolean asking) throws BadSetting {
        if (configuration.unit().instance() != null) {
            owner.say("The usual ports are taken to be the first antenna's, so this one needs a receiver of its own.");
            return;
        }
        Optional<String> source = autodetect.decoder(false, 30005, AVR_PORT);
        Optional<String> uat = entries.has(Setting.UAT) ? Optional.empty() : autodetect.decoder(true, 30978);
        owner.say(
                source.map(address -> "Found a decoder at " + address + ".")
                        .orElse(
                                "Found no 1090 MHz decoder on this machine's ports 30005 and 30002. Is it running, with --net?"));
        if (source.isPresent() && source.get().endsWith(":" + AVR_PORT)) {
            owner.say("Warning: on that port " + ProblemKind.UNTIMED.with("turn on the decoder's BEAST port, 30005")
                    + ".");
        }
        uat.ifPresent(address -> owner.say("Found dump978 at " + address + "."));
        List<String> devices = autodetect.serialDevices();
        devices.forEach(device -> owner.say("Found the serial device " + device + "."));
        // Without the owner's yes, a device that may be a GPS or a modem is not sent a receiver's start commands.
        if (source.isEmpty() && asking && devices.size() == 1) {
            source = Optional.of(devices.get(0));
        }
        List<Entry> found = new ArrayList<>();
        uat.ifPresent(address -> found.add(new Entry(Setting.UAT, address, "found")));
        if (source.isPresent() || uat.isPresent()) {
            found.add(new Entry(Setting.SOURCE, source.orElse("off"), "found"));
        }
        entries = entries.overriddenBy(Entries.of(found));
    }

    /** Returns whether to save. */
    private boolean interview(boolean force) throws BadSetting, IOException {
        PublicKey key =
                KeyFile.loadOrCreate(configuration.state(entries), owner::say).publicKey();
        do {
            entries = new Interview(
                            host,
                            owner,
                            autodetect,
                            entries,
                            configuration.unit().instance() != null)
                    .run(key);
            if (!entries.has(Setting.RELAY)) {
                return true;
            }
            try {
                boolean passes = passes(configuration.feederSettings(entries));
                if (owner.confirm(
                        passes ? "Save and start?" : "Save and start anyway? The feeder keeps trying.",
                        passes || force)) {
                    return true;
                }
            } catch (BadSetting e) {
                owner.say(String.valueOf(e.getMessage()));
            }
        } while (owner.confirm("Go through the answers again? Enter keeps each one.", true));
        return false;
    }

    private boolean passes(FeederSettings settings) throws BadSetting, IOException {
        KeyFile.loadOrCreate(settings.state(), owner::say);
        owner.say("This is what was understood, and how it works:");
        Checklist list = new Checklist(owner.out());
        new Check(host, settings, autodetect, list).run(null);
        return list.passes();
    }

    private void save(SettingsEditor editor) throws BadSetting, IOException {
        try {
            if (Files.notExists(file)) {
                // It holds the exact place, even when a rounded one is sent.
                TextFiles.create(file, "", TextFiles.PRIVATE);
                ServiceUser.share(file);
            }
            TextFiles.rewrite(file, original, editor.bytes());
        } catch (IOException e) {
            throw ProblemKind.CANNOT_WRITE.with(file, TextFiles.explain(e)).exception();
        }
        owner.say(editor.changes().isEmpty() ? "Nothing in " + file + " had to change." : "In " + file + ":");
        editor.changes().forEach(change -> owner.say("  " + change));
        owner.say("Back up " + configuration.state(entries).resolve(KeyFile.NAME) + ": it is this antenna's name.");
    }

    private boolean start() throws IOException {
        Unit unit = configuration.unit();
        if (!entries.has(Setting.RELAY)) {
            owner.say(
                    "No relay is set, so nothing was started. Once you have one, run setup again with --relay HOST:PORT=KEY");
            return false;
        } else if (!configuration.file().equals(unit.config())
                || !Files.isDirectory(root.resolve("run/systemd/system"))) {
            owner.say("No service was started. Feed with: tally-feeder run --config " + configuration.file());
            return true;
        } else if (!systemctl("enable", unit) || !systemctl("restart", unit)) {
            throw new IOException("the service did not start; see journalctl -u " + unit.name());
        }
        owner.say("The service is running. Look in with tally-feeder status" + unit.flags() + ", or journalctl -u "
                + unit.name());
        return true;
    }

    private static boolean systemctl(String verb, Unit unit) throws IOException {
        Process process = new ProcessBuilder("systemctl", "--quiet", verb, unit.name() + ".service")
                .inheritIO()
                .start();
        return process.onExit().join().exitValue() == 0;
    }
}

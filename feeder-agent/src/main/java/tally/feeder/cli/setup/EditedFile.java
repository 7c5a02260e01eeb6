package tally.feeder.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.cli.service.Configuration;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.runtime.linux.ServiceUser;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsEditor;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.wire.PublicKey;

/** A service's settings file while {@code setup} changes it, and the service that reads it. */
final class EditedFile {
    private final Configuration configuration;
    private final Dialogue owner;
    private final Path root;
    private final Path file;
    private final SettingsEditor editor;
    private Entries entries = Entries.NONE;

    /** These are the bytes of the file as it was read. */
    private byte[] original = new byte[0];

    /**
     * Reads the file. With {@code mayAsk}, the owner is offered a fresh start if it cannot be understood. {@code root}
     * is where /run is looked for.
     */
    EditedFile(Configuration configuration, Dialogue owner, Path root, boolean mayAsk) throws BadSetting, IOException {
        this.configuration = configuration;
        this.owner = owner;
        this.root = root;
        file = Path.of(configuration.file()).toAbsolutePath();
        if (Advice.isInContainer()) {
            throw new IOException(
                    "a container takes its settings from TALLY_ variables; tally-feeder check tries them");
        } else if (!Files.isWritable(requireNonNull(file.getParent()))) {
            throw new IOException("no permission to write " + file + "; run sudo tally-feeder setup"
                    + configuration.unit().flags());
        }
        List<Setting<?>> known = configuration.unit().settings();
        if (Files.notExists(file)) {
            editor = new SettingsEditor(SettingsFile.template(known).getBytes(UTF_8), known);
            return;
        }
        boolean understood = true;
        try {
            // The bytes are read before they are interpreted, so that no change can slip in unseen between the two
            // readings.
            original = Files.isReadable(file) ? TextFiles.readBytes(file) : original;
            entries = configuration.inFile();
        } catch (BadSetting e) {
            if (!mayAsk || !owner.confirm(e.getMessage() + ". Turn its lines into comments and start afresh?", false)) {
                throw e;
            }
            understood = false;
        }
        editor = new SettingsEditor(TextFiles.readBytes(file), known);
        if (!understood) {
            editor.commentOutAll();
        }
    }

    /** Returns the settings as they were when the file was read. */
    Entries entries() {
        return entries;
    }

    /**
     * Returns the flags with every path made absolute. The service runs in another folder, where a relative state
     * folder would give it a second identity.
     */
    Entries flags() throws BadSetting {
        List<Entry> whole = new ArrayList<>();
        for (Entry entry : configuration.flags().all()) {
            whole.add(withWholePath(entry));
        }
        return Entries.of(whole);
    }

    static Entry withWholePath(Entry entry) throws BadSetting {
        return entry.setting().isPath() && !entry.isOff()
                ? new Entry(
                        entry.setting(),
                        entry.path().toAbsolutePath().normalize().toString(),
                        entry.origin())
                : entry;
    }

    /** Adds a value of a repeatable setting, and returns whether it replaced one that names the same thing. */
    static boolean add(List<Entry> values, Entry value) {
        boolean replaced = values.removeIf(
                known -> known.setting() == value.setting() && value.setting().replaces(value.value(), known.value()));
        values.add(value);
        return replaced;
    }

    /** Deletes a value's line, and leaves no comment in its place. */
    void delete(Entry entry) throws BadSetting {
        editor.delete(entry);
    }

    /** Returns the service's key. If that has to be made, the owner is reminded to back it up. */
    PublicKey key(Entries wanted) throws BadSetting, IOException {
        Path state = configuration.state(wanted);
        boolean isNew = !KeyFile.exists(state);
        PublicKey key = KeyFile.loadOrCreate(state, owner::say).publicKey();
        if (isNew) {
            owner.say("Made a key. Back up " + state.resolve(KeyFile.NAME) + ": it is this "
                    + (configuration.unit().isSink() ? "sink's" : "antenna's") + " name.");
        }
        return key;
    }

    void save(Entries wanted) throws BadSetting, IOException {
        editor.apply(wanted);
        try {
            if (Files.notExists(file)) {
                // The feeder's file is private, because it holds the exact place even when a rounded one is sent.
                TextFiles.create(file, "", TextFiles.PRIVATE);
                if (configuration.unit().isSink()) {
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
                } else {
                    ServiceUser.share(file);
                }
            }
            TextFiles.rewrite(file, original, editor.bytes());
        } catch (IOException e) {
            throw ProblemKind.CANNOT_WRITE.with(file, TextFiles.explain(e)).exception();
        }
        owner.say(editor.changes().isEmpty() ? "Nothing in " + file + " had to change." : "In " + file + ":");
        editor.changes().forEach(change -> owner.show("  " + change));
    }

    /** Returns whether this is the file of a service under systemd. */
    boolean isOfService() {
        return configuration.file().equals(configuration.unit().config())
                && Files.isDirectory(root.resolve("run/systemd/system"));
    }

    /**
     * Enables the service, and has systemd restart or reload it, as the verb says. Without a service, it says how to
     * start.
     */
    void start(String verb) throws IOException {
        ServiceUnit unit = configuration.unit();
        if (!isOfService()) {
            owner.say("No service was started. Start it with:");
            owner.show("  tally-feeder " + (unit.isSink() ? "sink" : "run") + " --config " + configuration.file());
        } else if (systemctl("enable", unit.name() + ".service") && systemctl(verb, unit.name() + ".service")) {
            owner.say("The service is running. Look in with:");
            owner.show("  tally-feeder status" + unit.flags());
            owner.show("  journalctl -u " + unit.name());
        } else {
            throw new IOException("the service did not start; see journalctl -u " + unit.name());
        }
    }

    static boolean systemctl(String... words) throws IOException {
        List<String> command = new ArrayList<>(List.of("systemctl", "--quiet"));
        command.addAll(List.of(words));
        return new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() == 0;
    }
}

package tally.feeder.cli.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.cli.service.Configuration;
import tally.feeder.cli.service.Ports;
import tally.feeder.runtime.linux.ServiceUser;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.NamedKey;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.SinkDaemon;
import tally.feeder.sink.SinkSetting;
import tally.feeder.sink.SinkSettings;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/** The {@code setup --sink} command. The settings are written only once they have been understood and tried. */
public final class SinkSetup {
    private static final List<Setting<Optional<SinkSettings.NamedPort>>> OUTPUTS =
            List.of(SinkSetting.BEAST_OUT, SinkSetting.UAT_OUT);

    private final Host host;
    private final Configuration configuration;
    private final Dialogue owner;
    private final Path root;

    /** {@code root} is where /etc and /run are looked for. */
    public SinkSetup(Host host, Configuration configuration, Dialogue owner, Path root) {
        this.host = host;
        this.configuration = configuration;
        this.owner = owner;
        this.root = root;
    }

    /** Returns whether it succeeded. With {@code force} it saves settings that fail their check. */
    public boolean run(List<String> removedFeeders, boolean force) throws BadSetting, IOException {
        boolean asking = removedFeeders.isEmpty()
                && configuration
                        .flags()
                        .without(Set.of(SinkSetting.STATE))
                        .all()
                        .isEmpty();
        EditedFile file = new EditedFile(configuration, owner, root, asking);
        Entries entries = file.entries();
        for (String name : removedFeeders) {
            entries = remove(file, entries, SettingsFile.plainSpaces(name));
        }
        entries = merged(entries, file.flags().all());
        if (asking) {
            entries = new SinkInterview(owner, entries)
                    .run(new ArchiveDisk(owner, configuration.state(entries).resolve("archive"), root));
        }
        if (!removedFeeders.isEmpty() && !entries.has(SinkSetting.ACCEPT)) {
            throw new BadSetting(
                    "--remove-accept: that is the only feeder; add another with --accept, or stop the service");
        }
        if (!apply(file, entries, force)) {
            return false;
        }
        Endpoint listen = entries.value(SinkSetting.LISTEN);
        SinkDaemon.howToName(listen, Ports.addressOf(listen), file.key(entries))
                .lines()
                .forEach(owner::show);
        return true;
    }

    /**
     * Admits a feeder on this machine, and asks where to archive. Returns the address under which it finds the sink, or
     * null if the check failed.
     */
    @Nullable
    RelayAddress addLocalFeeder(PublicKey key, String name, ArchiveDisk disk) throws BadSetting, IOException {
        EditedFile file = new EditedFile(configuration, owner, root, true);
        // A sink that is set up already keeps its state folder, and with it its key.
        Entries entries = disk.ask(file.flags().overriddenBy(file.entries()));
        if (entries.every(SinkSetting.ACCEPT).stream()
                .noneMatch(each -> each.value().startsWith(key.toString()))) {
            entries = merged(entries, List.of(new Entry(SinkSetting.ACCEPT, key + " " + name, "this feeder")));
        }

        Endpoint listen = entries.value(SinkSetting.LISTEN);
        boolean everywhere = Ports.addressOf(listen).getAddress().isAnyLocalAddress();
        return apply(file, entries, false)
                ? new RelayAddress(everywhere ? new Endpoint("127.0.0.1", listen.port()) : listen, file.key(entries))
                : null;
    }

    /** Checks and saves the settings, and starts or reloads the service. Returns false if they were not saved. */
    private boolean apply(EditedFile file, Entries entries, boolean force) throws BadSetting, IOException {
        entries.validate();
        if (!entries.has(SinkSetting.ACCEPT)) {
            file.save(entries);
            owner.say(
                    "No feeder is listed yet, so nothing was started. Add one with sudo tally-feeder setup --sink --accept \"KEY NAME\".");
            return true;
        }
        SinkSettings settings = SinkSettings.read(entries);
        file.key(entries);
        boolean sandboxChanged = settings.archive() != null
                && file.isOfService()
                && ServiceUser.isRootBesideService()
                && ArchiveAccess.open(settings.archive(), owner);
        owner.say("This is what was understood of the sink, and how it works:");
        Checklist list = new Checklist(owner.out());
        CheckSink.run(host, settings, null, list);
        if (!list.passes() && !force) {
            owner.say("The sink's settings were not changed. To write them anyway, add --force.");
            return false;
        }
        file.save(entries);
        file.start(sandboxChanged || needsRestart(file.entries(), settings) ? "restart" : "reload-or-restart");
        return true;
    }

    /** A reload interrupts no feeder, but can change only the feeders and the outputs. */
    private static boolean needsRestart(Entries before, SinkSettings after) {
        try {
            return !SinkSettings.read(before).reloadedFrom(after).equals(after);
        } catch (BadSetting neverRan) {
            return true;
        }
    }

    /** A value of a repeatable setting joins those that are there, and any other takes the old one's place. */
    private static Entries merged(Entries entries, List<Entry> values) throws BadSetting {
        List<Entry> all = new ArrayList<>(entries.all());
        values.forEach(value -> EditedFile.add(all, value));
        return Entries.of(all);
    }

    /** Removes a feeder by its name or key, and with it the outputs that serve only that feeder. */
    private static Entries remove(EditedFile file, Entries entries, String sought) throws BadSetting {
        List<Entry> removed = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Entry entry : entries.every(SinkSetting.ACCEPT)) {
            Optional<NamedKey> feeder = SinkSetting.ACCEPT.read(entry);
            if (entry.value().equals(sought)
                    || feeder.filter(each -> each.name().equals(sought)
                                    || each.key().toString().equals(sought))
                            .isPresent()) {
                removed.add(entry);
                feeder.map(NamedKey::name).filter(name -> !name.isEmpty()).ifPresent(names::add);
            }
        }
        if (removed.isEmpty()) {
            throw new BadSetting("--remove-accept: no feeder has the name or key " + sought
                    + "; tally-feeder status --sink lists them");
        }
        for (Setting<Optional<SinkSettings.NamedPort>> setting : OUTPUTS) {
            for (Entry entry : entries.every(setting)) {
                if (setting.read(entry)
                        .filter(output -> names.contains(output.name()))
                        .isPresent()) {
                    removed.add(entry);
                }
            }
        }
        for (Entry entry : removed) {
            file.delete(entry);
        }
        return Entries.of(
                entries.all().stream().filter(entry -> !removed.contains(entry)).toList());
    }
}

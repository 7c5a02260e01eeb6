package tally.feeder.cli.setup;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tally.feeder.cli.service.Configuration;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.feed.settings.RelaySettings;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.wire.PublicKey;

/** The {@code setup} command. Nothing but the key is written until every setting has been understood and tried. */
public final class Setup {
    private static final int AVR_PORT = 30002;

    private final Host host;
    private final Configuration configuration;
    private final Dialogue owner;
    private final Path root;
    private final Autodetect autodetect;
    private Entries entries = Entries.NONE;

    /** {@code root} is where /etc, /dev and /run are looked for. */
    public Setup(Host host, Configuration configuration, Dialogue owner, Path root) {
        this.host = host;
        this.configuration = configuration;
        this.owner = owner;
        this.root = root;
        autodetect = new Autodetect(host, root);
    }

    /** Returns whether it succeeded. With {@code force} it saves settings that fail their check. */
    public boolean run(List<String> removedRelays, boolean removesPlace, boolean force) throws BadSetting, IOException {
        boolean removes = removesPlace || !removedRelays.isEmpty();
        EditedFile file = new EditedFile(
                configuration, owner, root, configuration.flags().all().isEmpty() && !removes);
        Entries flags = file.flags();
        entries = file.entries();
        boolean configured = entries.has(FeederSetting.RELAY);
        boolean asking = !removes
                && !flags.has(FeederSetting.RELAY)
                && (!configured || flags.all().isEmpty());
        if (removesPlace) {
            removePlace(file, flags);
        }
        applyFlags(file, flags, removedRelays);
        if (!entries.has(FeederSetting.SOURCE) && (asking || !configured)) {
            findSources(asking);
        }
        // Withdrawing the place must work also while the relay or the decoder is away.
        boolean onlyWithdraws = removesPlace && changesNothingElse(flags, removedRelays);
        if (!onlyWithdraws && !mayBeSaved(file, asking, force)) {
            return false;
        }
        file.save(entries);
        return start(file) || onlyWithdraws;
    }

    private boolean mayBeSaved(EditedFile file, boolean asking, boolean force) throws BadSetting, IOException {
        boolean may = asking ? interview(file, force) : passes(file) || force;
        if (!may) {
            owner.say("The settings were not changed." + (asking ? "" : " To write them anyway, add --force."));
        }
        return may;
    }

    private boolean start(EditedFile file) throws IOException {
        if (!entries.has(FeederSetting.RELAY)) {
            owner.say(
                    "No relay is set, so nothing was started. Once you have one, run setup again with --relay HOST:PORT=KEY");
            return false;
        }
        file.start("restart");
        return true;
    }

    /** A relay that a flag names joins those that are there. */
    private void applyFlags(EditedFile file, Entries flags, List<String> removedRelays) throws BadSetting {
        List<Entry> relays = entries.every(FeederSetting.RELAY);
        for (String address : removedRelays) {
            Entry removed = new Entry(FeederSetting.RELAY, SettingsFile.plainSpaces(address), "--remove-relay");
            for (Entry relay : remove(removed, relays, flags.has(FeederSetting.RELAY))) {
                file.delete(relay);
            }
        }
        flags.every(FeederSetting.RELAY).forEach(relay -> EditedFile.add(relays, relay));
        entries = entries.overriddenBy(flags).overriddenBy(Entries.of(relays));
    }

    /** The lines are deleted, so that the place does not stay behind as a comment. */
    private void removePlace(EditedFile file, Entries flags) throws BadSetting {
        for (Setting<?> setting : Interview.PLACE) {
            if (flags.has(setting)) {
                throw flags.get(setting).refuse("give a place or --remove-place, not both");
            }
            for (Entry entry : entries.every(setting)) {
                file.delete(entry);
            }
        }
        entries = entries.without(Interview.PLACE);
    }

    /** Takes the relays at one address out of the list, and returns them. */
    private static List<Entry> remove(Entry removed, List<Entry> relays, boolean addsAnother) throws BadSetting {
        String named = String.join(
                ", ",
                relays.stream()
                        .map(relay -> RelaySettings.addressOf(relay.value()))
                        .toList());
        List<Entry> found = relays.stream()
                .filter(relay ->
                        RelaySettings.addressOf(relay.value()).equals(RelaySettings.addressOf(removed.value())))
                .toList();
        if (!relays.removeAll(found)) {
            throw removed.refuse(
                    "no relay has this address; those that are set: " + (named.isEmpty() ? "none" : named));
        } else if (relays.isEmpty() && !addsAnother) {
            throw removed.refuse("it is the only relay; name another with --relay, or stop the service");
        }
        return found;
    }

    private void findSources(boolean asking) throws BadSetting {
        if (configuration.unit().instance() != null) {
            owner.say("The usual ports are taken to be the first antenna's, so this one needs a receiver of its own.");
            return;
        }
        Optional<String> source = autodetect.decoder(false, 30005, AVR_PORT);
        Optional<String> uat = entries.has(FeederSetting.UAT) ? Optional.empty() : autodetect.decoder(true, 30978);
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
        uat.ifPresent(address -> found.add(new Entry(FeederSetting.UAT, address, "found")));
        if (source.isPresent() || uat.isPresent()) {
            found.add(new Entry(FeederSetting.SOURCE, source.orElse("off"), "found"));
        }
        entries = entries.overriddenBy(Entries.of(found));
    }

    /** Returns whether to save. */
    private boolean interview(EditedFile file, boolean force) throws BadSetting, IOException {
        PublicKey key = file.key(entries);
        do {
            Interview interview = new Interview(
                    host, owner, autodetect, entries, configuration.unit().instance() != null);
            entries = interview.run(key);
            try {
                if (!entries.has(FeederSetting.RELAY)) {
                    Entry relay = new OwnArchive(host, configuration, owner, root)
                            .offer(key, configuration.state(entries), interview.bytesPerSecond());
                    if (relay != null) {
                        entries = entries.overriddenBy(Entries.of(List.of(relay)));
                        // The sink is set up by now, so the feeder is saved whatever the check says. It keeps trying.
                        passes(file);
                    }
                    return true;
                }
                boolean passes = passes(file);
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

    private boolean passes(EditedFile file) throws BadSetting, IOException {
        FeederSettings settings = configuration.feederSettings(entries);
        file.key(entries);
        owner.say("This is what was understood, and how it works:");
        Checklist list = new Checklist(owner.out());
        new Check(host, settings, autodetect, list).run(null);
        return list.passes();
    }

    private static boolean changesNothingElse(Entries flags, List<String> removedRelays) {
        return removedRelays.isEmpty()
                && flags.without(Set.of(FeederSetting.STATE)).all().isEmpty();
    }
}

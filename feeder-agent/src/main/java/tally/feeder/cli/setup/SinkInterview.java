package tally.feeder.cli.setup;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import tally.feeder.cli.service.Ports;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.sink.SinkSetting;
import tally.feeder.wire.Endpoint;

/** The questions of {@code setup --sink}. Each offers the present value, so asking again loses no answer. */
final class SinkInterview {
    private static final String MAP_OUTPUT = "127.0.0.1:10905";

    private final Dialogue owner;
    private Entries entries;

    SinkInterview(Dialogue owner, Entries entries) {
        this.owner = owner;
        this.entries = entries;
    }

    Entries run(ArchiveDisk disk) throws BadSetting, IOException {
        boolean isFresh = !entries.has(SinkSetting.ACCEPT);
        askListen();
        askFeeders();
        owner.say(
                "An archive keeps all that the feeders send, as they signed it. A busy antenna adds about 30 GB a month.");
        boolean archives = !entries.get(SinkSetting.ARCHIVE).isOff();
        if (!archives) {
            disk.propose();
        }
        entries = owner.confirm("Keep an archive?", archives || isFresh)
                ? disk.ask(entries)
                : entries.without(Set.of(SinkSetting.ARCHIVE));
        if (!entries.has(SinkSetting.BEAST_OUT)
                && owner.confirm("Serve all feeders' receptions at " + MAP_OUTPUT + ", for a map?", true)) {
            set(List.of(new Entry(SinkSetting.BEAST_OUT, MAP_OUTPUT, "your answer")));
        }
        return entries;
    }

    private void askListen() throws BadSetting, IOException {
        Endpoint listen = entries.value(SinkSetting.LISTEN);
        boolean wasOpen = !Ports.isLoopback(listen);
        boolean open = owner.confirm("Are there feeders on other machines, such as in members' homes?", wasOpen);
        if (open != wasOpen) {
            set(List.of(
                    new Entry(SinkSetting.LISTEN, (open ? "0.0.0.0:" : "127.0.0.1:") + listen.port(), "your answer")));
        }
        if (open) {
            owner.say(
                    "Port " + listen.port()
                            + " will be open. For other homes, forward that TCP port in your router. Only the feeders that you list are admitted.");
        }
    }

    private void askFeeders() throws BadSetting, IOException {
        List<Entry> feeders = entries.every(SinkSetting.ACCEPT);
        owner.say(
                "Each member gets the feeder's key with sudo tally-feeder key. Listed so far: " + feeders.size() + ".");
        for (Entry more;
                (more = owner.ask("A feeder's key and name (Enter for no more)", SinkSetting.ACCEPT, "")) != null; ) {
            EditedFile.add(feeders, more);
        }
        set(feeders);
    }

    private void set(List<Entry> values) throws BadSetting {
        entries = entries.overriddenBy(Entries.of(values));
    }
}

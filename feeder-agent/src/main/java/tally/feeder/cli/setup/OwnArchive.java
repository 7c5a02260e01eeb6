package tally.feeder.cli.setup;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tally.feeder.cli.service.Configuration;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.sink.SinkSetting;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.Wire;

/** Offers an owner without a relay a sink on the same machine, and sets that up. */
final class OwnArchive {
    /** Packing leaves about this share of the bytes, which are written a second time. */
    private static final double PACKED_SHARE = 0.28;

    private final Host host;
    private final Configuration feeder;
    private final Dialogue owner;
    private final Path root;

    OwnArchive(Host host, Configuration feeder, Dialogue owner, Path root) {
        this.host = host;
        this.feeder = feeder;
        this.owner = owner;
        this.root = root;
    }

    /** Returns the feeder's relay if the owner said yes and the sink was set up, and otherwise null. */
    @Nullable
    Entry offer(PublicKey feederKey, Path feederState, long bytesPerSecond) throws BadSetting, IOException {
        Configuration sink = sinkBeside(feederState);
        ArchiveDisk disk = new ArchiveDisk(owner, sink.state(sink.flags()).resolve("archive"), root);
        long plain = (bytesPerSecond + Wire.BATCH_OVERHEAD) * (30 * DAY / SECOND);
        owner.say(
                "Without a relay, you can keep your own archive on this machine: a signed record of all that the antenna hears.");
        owner.say(
                bytesPerSecond == 0
                        ? "Nothing is heard just now. For each aircraft in view it would write about 0.6 GB a month, and keep a quarter of that."
                        : "At the rate of just now it would write about "
                                + Format.bytes(Math.round((double) plain * (1 + PACKED_SHARE))) + " a month, and keep "
                                + Format.bytes(Math.round((double) plain * PACKED_SHARE)) + " of that.");
        disk.propose();
        try {
            if (!owner.confirm("Keep your own archive?", false)) {
                return null;
            }
        } catch (EOFException noAnswer) {
            return null;
        }
        RelayAddress address = new SinkSetup(host, sink, owner, root)
                .addLocalFeeder(feederKey, Objects.toString(feeder.unit().instance(), "local"), disk);
        return address == null ? null : new Entry(FeederSetting.RELAY, address.toString(), "your own sink");
    }

    /** A feeder with a settings file of its own gets a sink whose files lie beside its own. */
    private Configuration sinkBeside(Path feederState) throws BadSetting {
        boolean isService = feeder.file().equals(feeder.unit().config());
        return new Configuration(
                ServiceUnit.SINK,
                isService
                        ? null
                        : Path.of(feeder.file())
                                .resolveSibling("tally-feeder-sink.conf")
                                .toString(),
                true,
                new Environment(Map.of()),
                isService
                        ? Entries.NONE
                        : Entries.of(List.of(new Entry(SinkSetting.STATE, feederState + "-sink", "the feeder's"))));
    }
}

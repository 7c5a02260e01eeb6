package tally.feeder.daemon;

import static tally.feeder.limit.Millis.NEVER;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.archive.Archive;
import tally.feeder.archive.ArchiveEnd;
import tally.feeder.loop.Host;
import tally.feeder.loop.Listener;
import tally.feeder.loop.Part;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.SinkSettings;
import tally.feeder.sink.Arrival;
import tally.feeder.sink.Outputs;
import tally.feeder.sink.Sink;
import tally.feeder.sink.SinkConsumer;
import tally.feeder.status.SinkStatus;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;

/** The whole sink: its feeders, its outputs and its archive. */
public final class SinkDaemon implements Part, SinkConsumer {
    /** Reads the settings afresh. */
    public interface SettingsSource {
        SinkSettings read() throws BadSetting;
    }

    private final Host host;
    private final PublicKey key;
    private final long startedAt;
    private final Sink sink;
    private final Outputs outputs;
    private final @Nullable Archive archive;
    private @Nullable Problem settingsProblem;

    /** The first of {@code identities} is the current one. */
    public SinkDaemon(Host host, SinkSettings settings, List<Identity> identities, Listener feeders, Outputs outputs) {
        this.host = host;
        this.outputs = outputs;
        key = identities.get(0).publicKey();
        startedAt = host.now();
        sink = new Sink(host, feeders, identities, settings, this);
        Path folder = settings.archive();
        archive = folder == null ? null : new Archive(host, folder, settings.archiveLimit(), settings.pack());
        lookUpListed();
        host.log(
                Level.INFO,
                Version.SOFTWARE + " sink is listening on " + settings.listen() + ". "
                        + (identities.size() > 1 ? "It also answers under its old key. " : "")
                        + howToName(settings, feeders.address(), key));
    }

    /** The key comes last, so that it can be copied. */
    public static String howToName(SinkSettings settings, SocketAddress bound, PublicKey key) {
        boolean everywhere =
                bound instanceof InetSocketAddress ip && ip.getAddress().isAnyLocalAddress();
        return everywhere
                ? "With this machine's name or address for HOST, feeders set relay = HOST:"
                        + settings.listen().port() + "=" + key
                : "Feeders set relay = " + settings.listen() + "=" + key;
    }

    @Override
    public long poll(long now) {
        long deadline = NEVER;
        if (archive != null) {
            deadline = archive.poll(now);
            for (ArchiveEnd end = archive.nextEnd(); end != null; end = archive.nextEnd()) {
                sink.resume(end);
            }
        }
        deadline = Math.min(deadline, sink.poll(now));
        return Math.min(deadline, outputs.poll(now));
    }

    @Override
    public void batch(Arrival arrival) {
        outputs.serve(arrival);
        if (archive != null) {
            archive.add(arrival.batch());
        }
    }

    @Override
    public void info(ReceiverInfo info, byte[] signed) {
        outputs.describe(info);
        if (archive != null) {
            archive.addInfo(info.key(), signed);
        }
    }

    @Override
    public boolean isBusy() {
        return archive != null && archive.isBusy();
    }

    private void lookUpListed() {
        if (archive != null) {
            sink.settings().listed().keySet().forEach(archive::lookUp);
        }
    }

    public void reload(SettingsSource source) {
        try {
            SinkSettings changed = source.read();
            sink.reload(changed, host.now());
            outputs.rebind(sink.settings().outputs());
            lookUpListed();
            settingsProblem = null;
            boolean whole = sink.settings().equals(changed);
            host.log(
                    whole ? Level.INFO : Level.WARN,
                    "reloaded: " + changed.listed().size() + " feeders are listed."
                            + (whole ? "" : " Settings other than accept have changed too, and need a restart."));
        } catch (BadSetting e) {
            settingsProblem = ProblemKind.RELOAD_REFUSED.with(String.valueOf(e.getMessage()));
            host.log(Level.ERROR, Format.printable(settingsProblem.toString()));
        }
    }

    public SinkStatus status() {
        long now = host.now();
        return SinkStatus.of(
                Version.SOFTWARE,
                key,
                now - startedAt,
                settingsProblem,
                sink.statuses(now),
                outputs.statuses(sink.settings()),
                archive == null ? null : archive.status(now));
    }

    public void stop() {
        sink.close(host.now());
        outputs.finish();
        if (archive != null) {
            archive.close();
        }
    }
}

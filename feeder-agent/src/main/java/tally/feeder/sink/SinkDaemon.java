package tally.feeder.sink;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.archive.store.Archive;
import tally.feeder.archive.store.ResumePoint;
import tally.feeder.runtime.Version;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sink.live.Arrival;
import tally.feeder.sink.live.Outputs;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;

/** The whole sink: its feeders, its outputs and its archive. */
public final class SinkDaemon implements Part, SinkConsumer {
    /** Reads the settings afresh. */
    public interface SettingsSource {
        SinkSettings read() throws BadSetting;
    }

    private static final long START_TIMEOUT_MILLIS = SECOND;
    private static final long START_CHECK_MILLIS = 10;

    private final Host host;
    private final PublicKey key;
    private final long startedAt;
    private final Sink sink;
    private final Outputs outputs;
    private final @Nullable Archive archive;
    private @Nullable Problem settingsProblem;
    private boolean started;

    /** The first of {@code identities} is the current one. */
    public SinkDaemon(Host host, SinkSettings settings, List<Identity> identities, Listener feeders, Outputs outputs) {
        this.host = host;
        this.outputs = outputs;
        key = identities.get(0).publicKey();
        startedAt = host.now();
        sink = new Sink(host, feeders, identities, settings, this);
        Path folder = settings.archive();
        archive = folder == null
                ? null
                : new Archive(host, identities.get(0), folder, settings.archiveLimit(), settings.pack());
        lookUpListed();
        host.log(
                Level.INFO,
                Version.SOFTWARE + " sink is listening on " + settings.listen() + ". "
                        + (identities.size() > 1 ? "It also answers under its old key. " : "")
                        + howToName(settings.listen(), feeders.address(), key).replaceAll("\\s+", " "));
    }

    /**
     * Returns the lines that tell a feeder's owner how to name this sink. The key comes last, so that it can be
     * copied.
     */
    public static String howToName(Endpoint listen, SocketAddress bound, PublicKey key) {
        boolean everywhere =
                bound instanceof InetSocketAddress ip && ip.getAddress().isAnyLocalAddress();
        return (everywhere ? "With this machine's name or address for HOST, a feeder's owner " : "A feeder's owner ")
                + Advice.either("runs:\n  sudo tally-feeder setup --relay ", "gives as its relay:\n  ")
                + (everywhere ? "HOST:" + listen.port() : listen) + "=" + key;
    }

    @Override
    public long poll(long now) {
        long deadline = NEVER;
        if (archive != null) {
            // Idleness is read first, so that every answer to the first look-ups is taken below.
            started |= archive.isIdle() || now - startedAt >= START_TIMEOUT_MILLIS;
            deadline = Math.min(archive.poll(now), started ? NEVER : now + START_CHECK_MILLIS);
            for (ResumePoint end = archive.nextResumePoint(); end != null; end = archive.nextResumePoint()) {
                sink.resume(end);
            }
        }
        deadline = Math.min(deadline, sink.poll(now));
        return Math.min(deadline, outputs.poll(now));
    }

    /**
     * Returns false while the archive is still being asked when the feeders were last seen, for a second at most. The
     * sink serves meanwhile, but its status would call every feeder unseen.
     */
    public boolean hasStarted() {
        return archive == null || started;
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
            outputs.apply(changed.outputs());
            sink.reload(changed, host.now());
            lookUpListed();
            settingsProblem = null;
            boolean whole = sink.settings().equals(changed);
            host.log(
                    whole ? Level.INFO : Level.WARN,
                    "reloaded: " + changed.listed().size() + " feeders are listed."
                            + (whole
                                    ? ""
                                    : " Settings other than accept, beast-out and uat-out have changed too, and need a restart."));
        } catch (BadSetting | IOException e) {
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
                outputs.statuses(sink.settings().listed()),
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

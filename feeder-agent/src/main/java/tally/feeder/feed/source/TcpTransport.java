package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Dialer;
import tally.feeder.wire.Endpoint;

/** A decoder's output port. It is never written to, because its commands can change what other clients get. */
final class TcpTransport implements Transport {
    /** Decoders send a heartbeat after a minute without traffic. */
    private static final long SILENCE_TIMEOUT_MILLIS = 150 * SECOND;

    private final Dialer dialer;
    private final SourceSetting setting;

    TcpTransport(Host host, Endpoint endpoint, SourceSetting setting) {
        this.dialer = new Dialer(host, endpoint, Link.Purpose.SOURCE, address -> true);
        this.setting = setting;
    }

    @Override
    public @Nullable Link open(ReceptionFilter filter, long now) throws IOException {
        Link link = dialer.poll(now);
        if (link != null) {
            dialer.succeeded();
        }
        return link;
    }

    @Override
    public long deadline() {
        return dialer.deadline();
    }

    @Override
    public void afterRead(StreamHealth health, ReceptionFilter filter, long now) throws IOException {
        if (!filter.isUat() && now - health.validAt() >= SILENCE_TIMEOUT_MILLIS) {
            throw ProblemKind.NO_HEARTBEAT
                    .with(SILENCE_TIMEOUT_MILLIS / SECOND + " s")
                    .exception();
        }
    }

    @Override
    public boolean works(StreamHealth health, ReceptionFilter filter, long now) {
        boolean mayBeSilent =
                filter.isUat() ? !setting.isOnInputPort() : filter.validCount() > 0 && !filter.hasSentHeartbeats();
        return health.isValid() || (mayBeSilent && health.isQuiet(now));
    }

    @Override
    public boolean isSearching() {
        return false;
    }

    @Override
    public Problem silence() {
        return (setting.isOnInputPort() ? ProblemKind.INPUT_PORT : ProblemKind.NO_BYTES).with(setting.portAdvice());
    }

    @Override
    public Problem noise() {
        return ProblemKind.NO_FRAMES.with(setting.portAdvice());
    }

    @Override
    public String detail() {
        return "";
    }

    @Override
    public void cancel() {
        dialer.cancel();
    }
}

package tally.feeder.source;

import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.net.Dialer;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.Endpoint;

/** A decoder's output port. It is never written to, because its commands can change what other clients get. */
final class TcpTransport implements Transport {
    /** Decoders send a heartbeat after a minute without traffic. */
    private static final long SILENCE_TIMEOUT_MILLIS = 150 * SECOND;

    private final Dialer dialer;
    private final String portAdvice;

    TcpTransport(Host host, Endpoint endpoint, String portAdvice) {
        this.dialer = new Dialer(host, endpoint, Link.Purpose.SOURCE, address -> true);
        this.portAdvice = portAdvice;
    }

    @Override
    public @Nullable Link open(long now) throws IOException {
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
        return health.isValid() || (filter.isUat() && health.isQuiet(now));
    }

    @Override
    public Problem silence() {
        return ProblemKind.NO_BYTES.with(portAdvice);
    }

    @Override
    public Problem noise() {
        return ProblemKind.NO_FRAMES.with(portAdvice);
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

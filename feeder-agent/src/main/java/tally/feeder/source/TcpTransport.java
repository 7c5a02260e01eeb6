package tally.feeder.source;

import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.net.Dialer;
import tally.feeder.wire.Endpoint;

/** A decoder's output port. It is never written to, because its commands can change what other clients get. */
final class TcpTransport implements Transport {
    /** Decoders send a heartbeat after a minute without traffic. */
    private static final long SILENCE_TIMEOUT_MILLIS = 150 * SECOND;

    private final Dialer dialer;
    private final String silenceAdvice;
    private final String noiseAdvice;

    TcpTransport(Host host, Endpoint endpoint, String rightPort) {
        this.dialer = new Dialer(host, endpoint, Link.Purpose.SOURCE, address -> true);
        silenceAdvice =
                "connected, but no bytes come; under an empty sky that can last a minute, but 30004 and 30104 are"
                        + " input ports and never answer: use " + rightPort;
        noiseAdvice = "bytes but no frames: this is not BEAST, AVR or dump978 output; use " + rightPort;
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
    public void tend(StreamHealth health, ReceptionFilter filter, long now) throws IOException {
        if (!filter.isUat() && now - health.validAt() >= SILENCE_TIMEOUT_MILLIS) {
            throw new SocketTimeoutException("no frame for 150 s, not even a heartbeat");
        }
    }

    @Override
    public boolean works(StreamHealth health, ReceptionFilter filter, long now) {
        return health.isValid() || (filter.isUat() && health.isQuiet(now));
    }

    @Override
    public String silenceAdvice() {
        return silenceAdvice;
    }

    @Override
    public String noiseAdvice() {
        return noiseAdvice;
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

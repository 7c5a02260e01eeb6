package tally.feeder.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;
import tally.feeder.host.Part;
import tally.feeder.net.Acceptor;
import tally.feeder.problem.RateLimitedLog;

/** Answers whoever connects with the report as JSON, from the loop, so that no answer can be stale. */
public final class StatusServer implements Part {
    /** Any local user may ask, so answers are rationed. */
    private static final long REST_MILLIS = 50;

    private final Acceptor acceptor;
    private final Supplier<String> json;

    public StatusServer(Host host, Listener listener, Supplier<String> json) {
        acceptor = new Acceptor(listener, new RateLimitedLog(host));
        this.json = json;
    }

    @Override
    public long poll(long now) {
        Link client = acceptor.accept(now);
        if (client != null) {
            try {
                // One write is enough: a report is a few kilobytes, and a new socket has room for hundreds.
                client.write(ByteBuffer.wrap(json.get().getBytes(UTF_8)));
            } catch (IOException e) {
                // The client has gone.
            }
            client.close();
            acceptor.restUntil(now + REST_MILLIS);
        }
        return acceptor.deadline();
    }
}

package tally.feeder.runtime.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.net.Acceptor;

/**
 * Answers whoever connects with the report as JSON, from the loop, so that no answer can be stale. Any local user may
 * ask, so all who have come within a twentieth of a second share one report.
 */
public final class StatusServer implements Part {
    private static final long REST_MILLIS = 50;
    /** This is the listener's whole queue. */
    private static final int MAX_ACCEPTS_PER_TURN = 256;
    /**
     * Only a large sink's report is more than a socket takes at once. Past this many slow clients, the oldest is
     * dropped.
     */
    private static final int MAX_SLOW_CLIENTS = 16;

    private record Client(Link link, ByteBuffer rest) {}

    private final Acceptor acceptor;
    private final Supplier<String> json;
    private final Deque<Client> slow = new ArrayDeque<>();

    public StatusServer(Host host, Listener listener, Supplier<String> json) {
        acceptor = new Acceptor(listener, new RateLimitedLog(host));
        this.json = json;
    }

    @Override
    public long poll(long now) {
        if (!slow.isEmpty()) {
            slow.removeIf(StatusServer::finishes);
        }
        byte[] report = null;
        Link link;
        for (int i = 0; i < MAX_ACCEPTS_PER_TURN && (link = acceptor.accept(now)) != null; i++) {
            report = report == null ? json.get().getBytes(UTF_8) : report;
            Client client = new Client(link, ByteBuffer.wrap(report));
            if (!finishes(client) && slow.add(client) && slow.size() > MAX_SLOW_CLIENTS) {
                slow.remove().link().close();
            }
        }
        if (report != null) {
            acceptor.restUntil(now + REST_MILLIS);
        }
        return acceptor.deadline();
    }

    private static boolean finishes(Client client) {
        try {
            client.link().write(client.rest());
            if (client.rest().hasRemaining()) {
                client.link().wakeWhen(false, true);
                return false;
            }
        } catch (IOException e) {
            // The client has gone.
        }
        client.link().close();
        return true;
    }
}

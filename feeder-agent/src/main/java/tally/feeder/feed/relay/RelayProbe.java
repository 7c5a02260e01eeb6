package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

/** Opens one session with a relay to see whether it would take this feeder, and publishes nothing. */
public final class RelayProbe implements Part {
    /** The probe waits this long after Welcome, because a relay may refuse right behind it. */
    private static final long LINGER_MILLIS = 300;

    private final Connector connector;
    private @Nullable Session session;
    private long passesAt = NEVER;
    private boolean done;
    private @Nullable Problem problem;

    public RelayProbe(Host host, Identity identity, RelayAddress relay) {
        connector = new Connector(host, identity, relay, new Uplink(false), address -> true, (from, hints) -> {});
    }

    public boolean isDone() {
        return done;
    }

    @Override
    public long poll(long now) {
        if (done) {
            return NEVER;
        }
        try {
            session = session == null ? connector.poll(now) : session;
            if (session == null) {
                return connector.deadline();
            }
            session.receive(now);
            passesAt = Math.min(passesAt, now + LINGER_MILLIS);
            if (now < passesAt) {
                return passesAt;
            }
        } catch (IOException e) {
            problem = Problem.of(e);
        }
        if (session != null) {
            session.close(now);
        }
        done = true;
        return NEVER;
    }

    /** Returns what went wrong and how to fix it, or null if the relay said Welcome. */
    public @Nullable Problem problem() {
        return problem;
    }
}

package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.batch.Backlog;
import tally.feeder.batch.Budget;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Part;
import tally.feeder.net.Dialer;
import tally.feeder.problem.Problem;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

/** Opens one session with a relay to see whether it would take this feeder, and publishes nothing. */
public final class RelayProbe implements Part {
    /** A relay may refuse in the same breath as its Welcome. */
    private static final long LINGER_MILLIS = 300;

    private final Connector connector;
    private long passesAt = NEVER;
    private boolean done;
    private @Nullable Problem problem;

    public RelayProbe(Host host, Identity identity, RelayAddress relay) {
        connector = new Connector(
                new Dialer(host, relay.endpoint(), Link.Purpose.RELAY, address -> true),
                link -> new Session(
                        host,
                        identity,
                        relay.key(),
                        link,
                        0,
                        new Budget(0, 0),
                        new Cursor(new Backlog()),
                        hints -> {}));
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
            if (connector.poll(now) == null) {
                return connector.deadline();
            }
            passesAt = Math.min(passesAt, now + LINGER_MILLIS);
            if (now < passesAt) {
                return passesAt;
            }
        } catch (IOException e) {
            problem = Problem.of(e);
        }
        connector.hangUp(now);
        done = true;
        return NEVER;
    }

    /** What went wrong and how to fix it, or null if the relay said Welcome. */
    public @Nullable Problem problem() {
        return problem;
    }
}

package tally.feeder.relay;

import java.io.IOException;
import java.net.InetAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Link;
import tally.feeder.net.Dialer;
import tally.feeder.net.Phase;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;

/** Gets a session with one relay, trying each of its addresses until one completes the handshake. */
final class Connector {
    private final Dialer dialer;
    private final Function<Link, Session> sessions;
    private @Nullable Session session;
    private long deadline;
    private long bytesSent;

    Connector(Dialer dialer, Function<Link, Session> sessions) {
        this.dialer = dialer;
        this.sessions = sessions;
    }

    /**
     * Begins or continues an attempt, and takes in what the relay sends. Returns the session once it is open, and null
     * until {@link #deadline()}. After an exception, call {@link #hangUp}.
     */
    @Nullable
    Session poll(long now) throws IOException {
        while (true) {
            if (session == null) {
                Link link = dialer.poll(now);
                if (link == null) {
                    deadline = dialer.deadline();
                    return null;
                }
                session = sessions.apply(link);
            }
            try {
                session.listen(now);
                deadline = session.phase().isOpening() ? session.settle(now) : now;
                return session.phase().isOpening() ? null : session;
            } catch (IOException e) {
                if (session.phase() != Phase.HANDSHAKE) {
                    throw e;
                }
                closeSession(now);
                dialer.rejected(explainHandshake(Problem.of(e)));
            }
        }
    }

    long deadline() {
        return deadline;
    }

    /** The address being dialled or talked to. */
    @Nullable
    InetAddress address() {
        return dialer.address();
    }

    long bytesSent() {
        return bytesSent + (session == null ? 0 : session.bytesSent());
    }

    long dials() {
        return dialer.dials();
    }

    void hangUp(long now) {
        if (session != null && session.phase() != Phase.HANDSHAKE) {
            dialer.succeeded();
        }
        closeSession(now);
        dialer.cancel();
    }

    private void closeSession(long now) {
        if (session != null) {
            bytesSent = bytesSent();
            session.close(now);
            session = null;
        }
    }

    /** A relay that does not hold the key cannot say so: all it can do is hang up. */
    private static Problem explainHandshake(Problem cause) {
        return switch (cause.kind()) {
            case OPENING_TIMEOUT -> new Problem(ProblemKind.HANDSHAKE_TIMEOUT, cause.details());
            case NOT_ACKNOWLEDGED -> cause;
            case BAD_MESSAGE -> new Problem(ProblemKind.HANDSHAKE_GARBLED, cause.details());
            default -> ProblemKind.HANDSHAKE_CLOSED.with();
        };
    }
}

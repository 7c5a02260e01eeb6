package tally.feeder.relay;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.batch.Budget;
import tally.feeder.limit.Timers;
import tally.feeder.loop.Host;
import tally.feeder.loop.Link;
import tally.feeder.net.Dialer;
import tally.feeder.net.Phase;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

/** Gets a session with one relay, trying each of its addresses until one completes the handshake. */
final class Connector {
    private final Dialer dialer;
    private final Budget budget;
    private final BiFunction<Link, InetAddress, Session> sessions;
    private @Nullable Session opening;
    private boolean busy;
    private long deadline;
    private long bytesSent;
    private long dialsCharged;

    /** {@code hints} is told what a relay suggests, and at which address that relay is. */
    Connector(
            Host host,
            Identity identity,
            RelayAddress relay,
            Budget budget,
            Predicate<InetAddress> allowed,
            BiConsumer<InetAddress, List<RelayAddress>> hints) {
        this.budget = budget;
        dialer = new Dialer(host, relay.endpoint(), Link.Purpose.RELAY, allowed);
        sessions = (link, address) -> new Session(host, identity, relay.key(), link, address, budget, hints);
    }

    /**
     * Begins or continues an attempt. Returns an open session, which is then the caller's to close, or null until
     * {@link #deadline()}. An exception ends the attempt.
     */
    @Nullable
    Session poll(long now) throws IOException {
        busy = true;
        try {
            Session open = attempt(now);
            if (open != null) {
                opening = null;
                dialer.succeeded();
                busy = false;
            }
            return open;
        } catch (IOException e) {
            cancel(now);
            throw e;
        } finally {
            budget.charge((dialer.dials() - dialsCharged) * LineMeter.DIAL_BYTES, now);
            dialsCharged = dialer.dials();
        }
    }

    /** Whether an attempt is under way. */
    boolean isBusy() {
        return busy;
    }

    long deadline() {
        return deadline;
    }

    /** The address that is being dialled, or was last. */
    @Nullable
    InetAddress address() {
        return dialer.address();
    }

    /** In the sessions that it has not handed over. */
    long bytesSent() {
        return bytesSent + (opening == null ? 0 : opening.bytesSent());
    }

    void cancel(long now) {
        if (opening != null && opening.phase() != Phase.HANDSHAKE) {
            dialer.succeeded();
        }
        closeSession(now);
        dialer.cancel();
        busy = false;
    }

    private @Nullable Session attempt(long now) throws IOException {
        while (true) {
            if (opening == null) {
                Link link = dialer.poll(now);
                if (link == null) {
                    deadline = dialer.deadline();
                    return null;
                }
                opening = sessions.apply(link, requireNonNull(dialer.address()));
            }
            try {
                opening.receive(now);
                deadline = opening.phase().isOpening() ? opening.endTurn(now) : now;
                return opening.phase().isOpening() ? null : opening;
            } catch (IOException e) {
                Problem cause = Problem.of(e);
                if (cause.kind() == ProblemKind.OPENING_TIMEOUT && opening.isOutstanding()) {
                    cause = ProblemKind.NOT_ACKNOWLEDGED.with(Format.duration(Timers.OPENING_TIMEOUT_MILLIS));
                }
                if (opening.phase() != Phase.HANDSHAKE) {
                    throw e instanceof Dismissal ? e : cause.exception();
                }
                closeSession(now);
                dialer.rejected(explainHandshake(cause, e));
            }
        }
    }

    private void closeSession(long now) {
        if (opening != null) {
            bytesSent = bytesSent();
            opening.close(now);
            opening = null;
        }
    }

    /** A relay that does not hold the key cannot say so: all it can do is hang up. */
    private static Problem explainHandshake(Problem cause, IOException failure) {
        return switch (cause.kind()) {
            case OPENING_TIMEOUT -> ProblemKind.HANDSHAKE_TIMEOUT.with(Format.duration(Timers.OPENING_TIMEOUT_MILLIS));
            case NOT_ACKNOWLEDGED, WEB_PAGE -> cause;
            case BAD_MESSAGE -> ProblemKind.HANDSHAKE_GARBLED.with(String.valueOf(failure.getMessage()));
            default -> ProblemKind.HANDSHAKE_CLOSED.with();
        };
    }
}

package tally.feeder.feed.relay;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Dialer;
import tally.feeder.runtime.net.SessionPhase;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

/** Gets a session with one relay, trying each of its addresses until one completes the handshake. */
final class Connector {
    private final Dialer dialer;
    private final Uplink uplink;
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
            Uplink uplink,
            Predicate<InetAddress> allowed,
            BiConsumer<InetAddress, List<RelayAddress>> hints) {
        this.uplink = uplink;
        dialer = new Dialer(host, relay.endpoint(), Link.Purpose.RELAY, allowed);
        sessions = (link, address) -> new Session(host, identity, relay.key(), link, address, uplink, hints);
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
            uplink.charge((dialer.dials() - dialsCharged) * ConnectionMeter.DIAL_BYTES);
            dialsCharged = dialer.dials();
        }
    }

    /** Returns whether an attempt is under way. */
    boolean isBusy() {
        return busy;
    }

    /** Returns whether a connection stands, and its session is being opened. */
    boolean isGreeting() {
        return opening != null;
    }

    long deadline() {
        return deadline;
    }

    /** Returns the address that is being dialled, or was dialled last. */
    @Nullable
    InetAddress address() {
        return dialer.address();
    }

    /** Returns the bytes that were sent in the sessions that have not been handed over. */
    long bytesSent() {
        return bytesSent + (opening == null ? 0 : opening.bytesSent());
    }

    void cancel(long now) {
        if (opening != null && opening.phase() != SessionPhase.HANDSHAKE) {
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
                if (opening.phase() != SessionPhase.HANDSHAKE) {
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

    /**
     * A relay that does not hold the key cannot say so: all it can do is hang up. So the key is suspected of every
     * failure whose cause is not known already.
     */
    private static Problem explainHandshake(Problem cause, IOException failure) {
        return switch (cause.kind()) {
            case OPENING_TIMEOUT -> ProblemKind.HANDSHAKE_TIMEOUT.with(Format.duration(Timers.OPENING_TIMEOUT_MILLIS));
            case NOT_ACKNOWLEDGED, WEB_PAGE -> cause;
            case BAD_MESSAGE -> ProblemKind.HANDSHAKE_GARBLED.with(String.valueOf(failure.getMessage()));
            default -> failure instanceof ProblemException ? cause : ProblemKind.HANDSHAKE_CLOSED.with();
        };
    }
}

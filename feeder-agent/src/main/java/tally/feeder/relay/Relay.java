package tally.feeder.relay;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.limit.Backoff;
import tally.feeder.net.Dialer;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.Wire;

/** One relay for as long as it is chosen: its sessions, the waits between them, and its place in the backlog. */
final class Relay {
    /** A session that lasts this long has worked: it resets the backoff, and sends a stand-in home. */
    private static final long WORKED_MILLIS = MINUTE;

    private static final long AWAY_MILLIS = 10 * MINUTE;
    private static final long BEHIND_MILLIS = 5 * SECOND;
    private static final long SILENT_MILLIS = 2 * Wire.HEARTBEAT_MILLIS + 5 * SECOND;

    private final RelayContext context;
    private final Hint origin;
    private final RateLimitedLog log;
    private final String subject;
    private final Connector connector;
    private final Backoff backoff;
    private final Cursor cursor;
    private final Consumer<ByteBuffer> nextBatch;
    private @Nullable Session open;
    private long openedAt;
    private long retryAt;
    private long workedAt;
    private long missedAt = LONG_AGO;
    private long missedSeen;
    private long missedSaid;
    private boolean sentAway;
    private boolean lost;
    private boolean forbidden;
    private boolean finishing;
    private @Nullable Problem lastError;

    Relay(RelayContext context, Hint origin, RateLimitedLog log, Predicate<InetAddress> allowed, Hints hints) {
        this.context = context;
        this.origin = origin;
        this.log = log;
        Host host = context.host();
        RelayAddress address = origin.relay();
        subject = (origin.isOwners() ? "relay " : "hinted relay ") + address.endpoint();
        Consumer<List<RelayAddress>> offer =
                relays -> hints.offer(address.key(), Scope.of(requireNonNull(inetAddress())), relays);
        connector = new Connector(
                new Dialer(host, address.endpoint(), Link.Purpose.RELAY, allowed),
                link -> new Session(host, context.identity(), address.key(), link, context.ceiling(), offer));
        backoff = new Backoff();
        cursor = new Cursor(context.backlog());
        nextBatch = cursor::take;
        retryAt = host.now();
        workedAt = retryAt;
    }

    long poll(long now) {
        cursor.skipExpired();
        long deadline = retryAt;
        if (now >= retryAt) {
            try {
                deadline = converse(now);
            } catch (IOException e) {
                deadline = retryAt = finishing ? NEVER : now + waitAfter(e, now);
                hangUp(now);
            }
        }
        lost |= open == null && unreachableFor(now) >= AWAY_MILLIS;
        noteMisses(now);
        return deadline;
    }

    /** From now on, send what is left and hang up. A relay that is not being called is not called again. */
    void finish(long now) {
        finishing = true;
        retryAt = now < retryAt ? NEVER : retryAt;
    }

    boolean isFinished() {
        return retryAt == NEVER;
    }

    void hangUp(long now) {
        connector.hangUp();
        if (open != null) {
            open = null;
            cursor.rewind(now);
        }
    }

    Hint origin() {
        return origin;
    }

    @Nullable
    InetAddress inetAddress() {
        return connector.address();
    }

    /** Whether another relay should stand in for it. */
    boolean isAway() {
        return sentAway || lost;
    }

    /** Whether it has told us to leave, and has not worked since. */
    boolean isSentAway() {
        return sentAway;
    }

    boolean isForbidden() {
        return forbidden;
    }

    boolean hasWorked(long now) {
        return open != null && now - openedAt >= WORKED_MILLIS;
    }

    long unreachableFor(long now) {
        return now - workedAt;
    }

    long retryAt() {
        return retryAt;
    }

    long bytesSent() {
        return connector.bytesSent();
    }

    RelayReport report(long now) {
        return new RelayReport(
                origin.relay(),
                origin.isOwners(),
                state(now),
                lastError,
                now < retryAt ? Long.valueOf(retryAt - now) : null,
                bytesSent(),
                cursor.sentBatches(),
                cursor.missedBatches(),
                cursor.missedReceptions());
    }

    private RelayReport.State state(long now) {
        if (open == null) {
            return now < retryAt ? RelayReport.State.WAITING : RelayReport.State.CONNECTING;
        } else if (now - open.connection().heardAt() > SILENT_MILLIS) {
            return RelayReport.State.SILENT;
        }
        boolean behind = cursor.lag(now) > BEHIND_MILLIS || now - missedAt < MINUTE;
        return behind ? RelayReport.State.BEHIND : RelayReport.State.FEEDING;
    }

    private long converse(long now) throws IOException {
        Session session = connector.poll(now);
        if (session == null) {
            return connector.deadline();
        }
        if (open == null) {
            opened(session, now);
        }
        if (hasWorked(now)) {
            workedAt = now;
            sentAway = false;
            lost = false;
            backoff.reset();
        }
        long deadline = session.publish(context.issuer(), cursor, nextBatch, now);
        if (finishing && !cursor.hasNext() && session.connection().flush(now)) {
            session.connection().endOutput();
        }
        return Math.min(deadline, session.connection().settle(now));
    }

    private void opened(Session session, long now) {
        open = session;
        openedAt = now;
        forbidden = false;
        missedSeen = cursor.missedBatches();
        long missed = cursor.missedReceptions() - missedSaid;
        missedSaid = cursor.missedReceptions();
        log.recovered(subject + ": connected"
                + (missed == 0 ? "." : "; it missed " + Format.count(missed) + " receptions meanwhile."));
    }

    private void noteMisses(long now) {
        if (open != null && cursor.missedBatches() != missedSeen) {
            if (now - missedAt > MINUTE) {
                log.trouble(subject, ProblemKind.TOO_SLOW.with(), "It misses those that wait too long.");
            }
            missedAt = now;
            missedSeen = cursor.missedBatches();
            missedSaid = cursor.missedReceptions();
        }
    }

    private long waitAfter(IOException cause, long now) {
        long wait = backoff.nextWait(300 * SECOND, context.host().random(1)[0]);
        if (cause instanceof Dismissal dismissal) {
            wait = Math.max(wait, dismissal.waitMillis());
            sentAway |= dismissal.problem().kind() == ProblemKind.REDIRECTED || wait > AWAY_MILLIS;
        }
        lastError = Problem.of(cause);
        forbidden = lastError.kind() == ProblemKind.FORBIDDEN_ADDRESS;
        String lasted = open == null ? "" : "The session lasted " + Format.duration(now - openedAt) + ". ";
        log.trouble(subject, lastError, lasted + "Next try in " + Format.duration(wait) + ".");
        return wait;
    }
}

package tally.feeder.relay;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.discovery.Choice;
import tally.feeder.discovery.Standing;
import tally.feeder.discovery.Standing.Availability;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.limit.Timers;
import tally.feeder.net.Dialer;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.problem.StateLog;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/** One relay for as long as it is chosen: its sessions, and the waits between them. */
final class Relay {

    private sealed interface State {}

    private record Waiting(long until) implements State {}

    private record Connecting() implements State {}

    private record Open(Session session, long since) implements State {}

    /** The feeder is stopping: the present session or attempt is the last. */
    private record Draining() implements State {}

    private record Closed() implements State {}

    private final RelayContext context;
    private final StateLog log;
    private final Connector connector;
    private final Retries retries = new Retries();
    private final Cursor cursor;
    private final DeliveryHealth health;

    private Choice choice;
    private State state = new Connecting();
    private Availability availability = Availability.UNPROVEN;
    private @Nullable Standing reported;
    private long workedAt;
    private long dialsCharged;
    private @Nullable Problem lastError;
    private long lastErrorAt;

    Relay(RelayContext context, Choice choice, RateLimitedLog lines, Predicate<InetAddress> allowed) {
        this.context = context;
        this.choice = choice;
        log = new StateLog(subject(), lines);
        Host host = context.host();
        PublicKey key = choice.relay().key();
        Consumer<List<RelayAddress>> offer =
                hints -> context.discovery().offer(key, requireNonNull(inetAddress()), hints);
        cursor = new Cursor(context.backlog());
        health = new DeliveryHealth(log, cursor);
        connector = new Connector(
                new Dialer(host, choice.relay().endpoint(), Link.Purpose.RELAY, allowed),
                link -> new Session(
                        host, context.identity(), key, link, context.ceiling(), context.budget(), cursor, offer));
        workedAt = host.now();
    }

    long poll(long now) {
        log.poll(now);
        cursor.skipExpired();
        if (state instanceof Waiting waiting && now >= waiting.until()) {
            long solventAt = context.budget().solventAt();
            state = now < solventAt ? new Waiting(solventAt) : new Connecting();
        }
        try {
            if (!(state instanceof Waiting || state instanceof Closed)) {
                return converse(now);
            }
        } catch (IOException e) {
            State next = state instanceof Draining ? new Closed() : new Waiting(now + waitAfter(e, now));
            close(now);
            state = next;
        } finally {
            if (connector.dials() != dialsCharged) {
                context.budget().charge((connector.dials() - dialsCharged) * LineMeter.DIAL_BYTES, now);
                dialsCharged = connector.dials();
            }
            if (!(state instanceof Open) && !availability.isAway() && now - workedAt >= Timers.AWAY_MILLIS) {
                availability = Availability.UNREACHABLE;
            }
        }
        return state instanceof Waiting waiting ? waiting.until() : NEVER;
    }

    /** From now on, send what is left and hang up. A relay that is waiting is not dialled again. */
    void drain() {
        state = state instanceof Waiting ? new Closed() : new Draining();
    }

    boolean isClosed() {
        return state instanceof Closed;
    }

    void close(long now) {
        connector.hangUp(now);
        cursor.rewind(now);
        state = new Closed();
    }

    Choice choice() {
        return choice;
    }

    void reassign(Choice newChoice) {
        choice = newChoice;
    }

    String subject() {
        return (choice.isNamed() ? "relay " : "hinted relay ") + choice.relay().endpoint();
    }

    @Nullable
    InetAddress inetAddress() {
        return connector.address();
    }

    boolean hasNews() {
        return reported == null
                || reported.availability() != availability
                || reported.hasAddress() != (inetAddress() != null);
    }

    Standing standing() {
        long retryAt = state instanceof Waiting waiting ? waiting.until() : LONG_AGO;
        reported = new Standing(choice, availability, workedAt, retryAt, inetAddress() != null);
        return reported;
    }

    long bytesSent() {
        return connector.bytesSent();
    }

    RelayReport report(long now) {
        return new RelayReport(
                choice.relay(),
                choice.isNamed(),
                reportedState(now),
                state instanceof Open ? health.problem() : lastError,
                lastError,
                lastError == null ? null : Long.valueOf(now - lastErrorAt),
                state instanceof Waiting waiting ? Long.valueOf(waiting.until() - now) : null,
                bytesSent(),
                cursor.sent(),
                cursor.missed(),
                cursor.waiting());
    }

    private RelayReport.State reportedState(long now) {
        if (!(state instanceof Open open)) {
            return state instanceof Connecting ? RelayReport.State.CONNECTING : RelayReport.State.WAITING;
        } else if (now - open.session().heardAt() > Timers.SILENT_MILLIS) {
            return RelayReport.State.SILENT;
        }
        return health.problem() != null ? RelayReport.State.BEHIND : RelayReport.State.FEEDING;
    }

    private long converse(long now) throws IOException {
        Session session = connector.poll(now);
        if (session == null) {
            return connector.deadline();
        }
        if (state instanceof Connecting) {
            state = new Open(session, now);
            health.opened(now);
        }
        long deadline = session.publish(context.issuer().current(), now);
        if (state instanceof Open open) {
            review(open, now);
        } else {
            deadline = Math.min(deadline, session.end(now));
        }
        return Math.min(deadline, session.settle(now));
    }

    private void review(Open open, long now) {
        long lasted = open.session().acknowledgedAt() - open.since();
        if (lasted >= Timers.WORKED_MILLIS) {
            workedAt = now;
            retries.sessionWorks(now);
        }
        if (lasted >= Timers.STEADY_MILLIS) {
            availability = Availability.STEADY;
        }
        health.review(open.session(), now);
    }

    private long waitAfter(IOException failure, long now) {
        Problem problem = Problem.of(failure);
        long asked = failure instanceof Dismissal dismissal ? dismissal.waitMillis() : 0;
        long wait = Math.max(asked, retries.nextWait(problem, context.host().random(1)[0], now));
        if (problem.kind() == ProblemKind.REDIRECTED || asked > Timers.AWAY_MILLIS) {
            availability = Availability.SENT_AWAY;
        } else if (!availability.isAway()) {
            availability =
                    problem.kind() == ProblemKind.FORBIDDEN_ADDRESS ? Availability.FORBIDDEN : Availability.UNPROVEN;
        }
        lastError = problem;
        lastErrorAt = now;
        String lasted =
                state instanceof Open open ? "The session lasted " + Format.duration(now - open.since()) + ". " : "";
        log.bad(problem, lasted + "Next try in " + Format.duration(wait) + ".");
        return wait;
    }
}

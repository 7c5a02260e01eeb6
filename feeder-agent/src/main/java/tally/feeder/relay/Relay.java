package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.net.InetAddress;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.discovery.Choice;
import tally.feeder.discovery.RelayCondition;
import tally.feeder.discovery.RelayCondition.Availability;
import tally.feeder.limit.Millis;
import tally.feeder.limit.Timers;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemException;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.problem.StateLog;
import tally.feeder.wire.RelayAddress;

/**
 * One relay for as long as it is chosen: its sessions, and the waits between them. A session that stalls is kept while a
 * second is dialled, and whichever is first to get an acknowledgement or a Welcome stays.
 */
final class Relay {
    private enum Stage {
        RUNNING,
        /** The feeder is stopping: the present session or attempt is the last. */
        DRAINING,
        CLOSED
    }

    private final RelayContext context;
    private final StateLog log;
    private final Connector connector;
    private final Retries retries = new Retries();
    private final LineGauge gauge = new LineGauge();
    private final Cursor cursor;
    private final DeliveryHealth health;
    private final long chosenAt;
    private Choice choice;
    private Stage stage = Stage.RUNNING;
    private @Nullable Delivery delivery;
    private long dialAt = LONG_AGO;
    private long bytesOfClosedSessions;
    private Availability availability = Availability.UNPROVEN;
    private @Nullable RelayCondition lastCondition;
    private @Nullable Problem lastError;
    private long lastErrorAt;

    Relay(RelayContext context, Choice choice, RateLimitedLog lines, Predicate<InetAddress> allowed) {
        this.context = context;
        this.choice = choice;
        log = new StateLog(subject(), lines);
        RelayAddress relay = choice.relay();
        cursor = new Cursor(context.backlog());
        health = new DeliveryHealth(log, cursor);
        connector = new Connector(
                context.host(),
                context.identity(),
                relay,
                context.budget(),
                allowed,
                (from, hints) -> context.discovery().offer(relay.key(), from, hints));
        chosenAt = context.host().now();
    }

    long poll(long now) {
        log.poll(now);
        cursor.skipExpired();
        long deadline = delivery == null ? NEVER : deliver(delivery, now);
        if (delivery != null && now < delivery.stalledAt()) {
            connector.cancel(now);
            deadline = Math.min(deadline, delivery.stalledAt());
        } else if (stage == Stage.RUNNING || connector.isBusy()) {
            deadline = Math.min(deadline, dial(now));
        }
        if (delivery == null && !availability.isAway() && now - workedAt() >= Timers.AWAY_MILLIS) {
            availability = Availability.UNREACHABLE;
        }
        if (delivery == null && stage == Stage.DRAINING && !connector.isBusy()) {
            stage = Stage.CLOSED;
        }
        return deadline;
    }

    /** From now on, send what is left and hang up. A relay that is waiting is not dialled again. */
    void drain() {
        stage = Stage.DRAINING;
    }

    boolean isClosed() {
        return stage == Stage.CLOSED;
    }

    void close(long now) {
        connector.cancel(now);
        closeSession(now);
        stage = Stage.CLOSED;
    }

    Cursor cursor() {
        return cursor;
    }

    /** Whether new batches will cross the line for it, now or later. */
    boolean isPlannedFor() {
        return !availability.isAway() || cursor.archives();
    }

    /**
     * The bytes a second to which the feed may be thinned, as far as this relay is concerned. One that is only down for
     * now allows no thinning, since the batches wait for it.
     */
    long lineRate() {
        boolean gone = delivery == null && availability.isAway() && !cursor.archives();
        return gone ? 0 : gauge.rate();
    }

    /** The feed is being thinned. A relay that does not archive gains more from the thinned batches than from its queue. */
    void feedIsThinnedTo(long rate, long now) {
        if (gauge.takeOldQueue(rate) && !cursor.archives()) {
            cursor.skipToNewest();
            if (gauge.millisFor(cursor.bytesInFlight()) > Timers.BEHIND_MILLIS) {
                closeSession(now);
                gauge.carryOver(false);
                noteError(ProblemKind.TOO_SLOW.with(), now);
            }
        }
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
        return delivery == null ? connector.address() : delivery.session().address();
    }

    boolean conditionHasChanged() {
        return lastCondition == null
                || lastCondition.availability() != availability
                || lastCondition.hasAddress() != (inetAddress() != null);
    }

    RelayCondition condition() {
        lastCondition = new RelayCondition(choice, availability, workedAt(), dialAt, inetAddress() != null);
        return lastCondition;
    }

    long bytesSent() {
        return bytesOfClosedSessions
                + connector.bytesSent()
                + (delivery == null ? 0 : delivery.session().bytesSent());
    }

    RelayStatus status(long now) {
        return new RelayStatus(
                choice.relay().endpoint().toString(),
                choice.relay().key(),
                choice.isNamed(),
                reportedState(now),
                delivery != null ? health.problem() : lastError,
                lastError == null ? null : lastError.text(),
                lastError == null ? null : Long.valueOf(Millis.toSeconds(now - lastErrorAt)),
                delivery == null && now < dialAt ? Long.valueOf(Millis.toSeconds(dialAt - now)) : null,
                bytesSent(),
                cursor.sentBatches(),
                cursor.sentReceptions(),
                cursor.missedBatches(),
                cursor.missedReceptions(),
                cursor.waitingBatches(),
                cursor.waitingReceptions());
    }

    private RelayStatus.State reportedState(long now) {
        if (delivery == null) {
            return stage != Stage.CLOSED && now >= dialAt ? RelayStatus.State.CONNECTING : RelayStatus.State.WAITING;
        } else if (now - delivery.session().heardAt() > Timers.SILENT_MILLIS) {
            return RelayStatus.State.SILENT;
        }
        return health.problem() != null ? RelayStatus.State.BEHIND : RelayStatus.State.FEEDING;
    }

    private long workedAt() {
        return Math.max(chosenAt, retries.workedAt());
    }

    private long deliver(Delivery open, long now) {
        try {
            long deadline = open.poll(stage == Stage.DRAINING, now);
            if (stage == Stage.RUNNING) {
                review(open, now);
            }
            return deadline;
        } catch (IOException e) {
            // A reset that ends a stall comes from a router that has forgotten the connection.
            boolean byRelay = e instanceof Dismissal || !(e instanceof ProblemException || now >= open.stalledAt());
            closeSession(now);
            if (stage == Stage.RUNNING) {
                sessionFailed(e, byRelay, now - open.openedAt(), now);
            }
            return NEVER;
        }
    }

    private void review(Delivery open, long now) {
        if (open.workedMillis() >= Timers.WORKED_MILLIS && now < open.stalledAt()) {
            retries.sessionWorks(now);
        }
        if (open.workedMillis() >= Timers.STEADY_MILLIS) {
            availability = Availability.STEADY;
        }
        health.review(open.session(), now);
        if (now >= open.stalledAt() || now < context.budget().outOfDebtAt()) {
            gauge.forget();
        } else {
            long lag = cursor.lag(now);
            boolean losing = !cursor.archives() && lag > Timers.MAX_BATCH_AGE_MILLIS;
            gauge.update(open.session().bytesSent(), context.backlog().streamBytes(), lag, losing, now);
        }
    }

    private void sessionFailed(IOException failure, boolean byRelay, long lastedMillis, long now) {
        if (byRelay) {
            connector.cancel(now);
        }
        if (byRelay && lastedMillis < Timers.REFUSAL_MILLIS) {
            retries.sessionRefused();
        }
        failed(failure, "The session lasted " + Format.duration(lastedMillis) + ". ", now);
    }

    private long dial(long now) {
        if (!connector.isBusy()) {
            dialAt = now < dialAt ? dialAt : Math.max(dialAt, context.budget().outOfDebtAt());
            if (now < dialAt) {
                return dialAt;
            }
        }
        try {
            Session session = connector.poll(now);
            if (session == null) {
                return connector.deadline();
            }
            adopt(session, now);
            return now;
        } catch (IOException e) {
            if (stage == Stage.RUNNING) {
                failed(e, "", now);
            }
            return stage == Stage.RUNNING ? dialAt : NEVER;
        }
    }

    private void adopt(Session session, long now) {
        if (delivery != null) {
            long stalled = now - delivery.session().acknowledgedAt();
            closeSession(now);
            // The wait spaces out the replacements of sessions that open and never work.
            dialAt = now + noteError(ProblemKind.NOT_ACKNOWLEDGED.with(Format.duration(stalled)), now);
        }
        delivery = new Delivery(context, session, cursor, choice.isNamed(), now);
        health.opened(now);
    }

    private void closeSession(long now) {
        if (delivery != null) {
            bytesOfClosedSessions += delivery.session().bytesSent();
            delivery.close(now);
            delivery = null;
        }
    }

    private void failed(IOException failure, String preface, long now) {
        Problem problem = Problem.of(failure);
        if (problem.kind() == ProblemKind.TOO_SLOW) {
            gauge.carryOver(true);
        } else {
            gauge.forget();
        }
        long asked = failure instanceof Dismissal dismissal ? dismissal.waitMillis() : 0;
        long wait = Math.max(asked, noteError(problem, now));
        if (problem.kind() == ProblemKind.REDIRECTED || asked > Timers.AWAY_MILLIS + Timers.ASKED_WAIT_MARGIN_MILLIS) {
            availability = Availability.SENT_AWAY;
        } else if (!availability.isAway()) {
            availability =
                    problem.kind() == ProblemKind.FORBIDDEN_ADDRESS ? Availability.FORBIDDEN : Availability.UNPROVEN;
        }
        if (connector.isBusy()) {
            log.bad(problem, preface + "Another connection is being tried.");
        } else {
            dialAt = Math.max(dialAt, now + wait);
            log.bad(problem, preface + "Next try in " + Format.duration(dialAt - now) + ".");
        }
    }

    /** Returns the wait before the next dial. */
    private long noteError(Problem problem, long now) {
        lastError = problem;
        lastErrorAt = now;
        return retries.nextWait(problem, context.host().random(1)[0], now);
    }
}

package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.net.InetAddress;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.feed.discovery.RelayCondition;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.RelayAddress;

/**
 * Keeps a session open with one relay for as long as it is chosen. A session that stalls is kept while a second one is
 * dialled, and whichever is first to get an acknowledgement or a Welcome stays.
 */
final class Relay {
    private enum Stage {
        RUNNING,
        /** The feeder is stopping, and may still dial once. */
        STOPPING,
        /** The feeder is stopping, and the present session or attempt is the last. */
        LAST_ATTEMPT,
        CLOSED
    }

    private final RelayContext context;
    private final Uplink uplink;
    private final Connector connector;
    private final DialSchedule schedule;
    private final AvailabilityJudge availability;
    private final UplinkGauge gauge = new UplinkGauge();
    private final BacklogCursor cursor;
    private final RelayReporter reporter;
    private ChosenRelay choice;
    private Stage stage = Stage.RUNNING;
    private @Nullable Delivery delivery;
    private long bytesOfClosedSessions;

    Relay(RelayContext context, Uplink uplink, ChosenRelay choice, RateLimitedLog log, Predicate<InetAddress> allowed) {
        this.context = context;
        this.uplink = uplink;
        this.choice = choice;
        RelayAddress relay = choice.relay();
        schedule = new DialSchedule(context.host());
        availability = new AvailabilityJudge(schedule, context.host().now());
        cursor = new BacklogCursor(context.backlog(), choice.isNamed());
        reporter = new RelayReporter(new StateLog(choice.subject(), log), cursor);
        connector = new Connector(
                context.host(),
                context.identity(),
                relay,
                uplink,
                allowed,
                (from, hints) -> context.discovery().offer(relay.key(), from, hints));
    }

    long poll(long now) {
        reporter.poll(now);
        cursor.skipExpired();
        long deadline = delivery == null ? NEVER : deliver(delivery, now);
        if (delivery != null && now < delivery.stalledAt()) {
            connector.cancel(now);
            deadline = Math.min(deadline, delivery.stalledAt());
        } else if (stage == Stage.RUNNING || connector.isBusy()) {
            deadline = Math.min(deadline, dial(now));
        } else if (stage == Stage.STOPPING && cursor.waitingBatches() > 0 && schedule.hurry(now)) {
            stage = Stage.LAST_ATTEMPT;
            deadline = Math.min(deadline, dial(now));
        }
        if (delivery == null) {
            availability.hasNoSession(now);
            stage = stage == Stage.RUNNING || connector.isBusy() ? stage : Stage.CLOSED;
        }
        return deadline;
    }

    /** From now on, sends what is left and hangs up. If batches wait, the relay is dialled once more at once. */
    void drain(long now) {
        stage = Stage.STOPPING;
        if (!connector.isGreeting()) {
            // The kernel may not repeat an unanswered SYN in the time that is left.
            connector.cancel(now);
        }
    }

    boolean isClosed() {
        return stage == Stage.CLOSED;
    }

    void close(long now) {
        connector.cancel(now);
        closeSession(now);
        stage = Stage.CLOSED;
    }

    BacklogCursor cursor() {
        return cursor;
    }

    /** Returns whether new batches will cross the uplink for this relay, now or later. */
    boolean isPlannedFor() {
        return !availability.isAway() || cursor.archives();
    }

    /**
     * Returns the bytes a second to which this relay lets the feed be thinned. A relay that is only down for now
     * allows no thinning, because the batches wait for it.
     */
    long uplinkRate() {
        return delivery == null && !isPlannedFor() ? 0 : gauge.rate();
    }

    /** Gives up the unthinned queue of a relay that does not archive, which gains more from the thinned batches. */
    void feedIsThinnedTo(long rate, long now) {
        if (gauge.takeOldQueue(rate) && !cursor.archives()) {
            cursor.skipToNewest();
            if (gauge.millisFor(cursor.bytesInFlight()) > Timers.BEHIND_MILLIS) {
                closeSession(now);
                gauge.carryOver(false);
                reporter.noteError(ProblemKind.TOO_SLOW.with(), now);
            }
        }
    }

    ChosenRelay choice() {
        return choice;
    }

    void reassign(ChosenRelay newChoice) {
        choice = newChoice;
    }

    @Nullable
    InetAddress inetAddress() {
        return delivery == null ? connector.address() : delivery.session().address();
    }

    boolean conditionHasChanged() {
        return availability.hasNews(inetAddress() != null);
    }

    RelayCondition condition() {
        return availability.report(choice, inetAddress() != null);
    }

    long bytesSent() {
        return bytesOfClosedSessions
                + connector.bytesSent()
                + (delivery == null ? 0 : delivery.session().bytesSent());
    }

    RelayStatus status(long now) {
        Session session = delivery == null ? null : delivery.session();
        return reporter.status(choice, session, isClosed() ? NEVER : schedule.dialAt(), bytesSent(), now);
    }

    private long deliver(Delivery open, long now) {
        try {
            long deadline = open.poll(stage != Stage.RUNNING, now);
            if (stage == Stage.RUNNING) {
                review(open, now);
            }
            return deadline;
        } catch (IOException e) {
            sessionFailed(open, e, now);
            return NEVER;
        }
    }

    private void review(Delivery open, long now) {
        if (open.workedMillis() >= Timers.WORKED_MILLIS && now < open.stalledAt()) {
            schedule.sessionWorks(now);
        }
        availability.sessionHasWorkedFor(open.workedMillis());
        reporter.review(open.session(), now);
        open.gaugeUplink(now);
    }

    private void sessionFailed(Delivery failed, IOException failure, long now) {
        // A reset that ends a stall comes from a router that has forgotten the connection, and not from the relay.
        boolean byRelay =
                failure instanceof Dismissal || !(failure instanceof ProblemException || now >= failed.stalledAt());
        long lastedMillis = now - failed.openedAt();
        closeSession(now);
        if (byRelay && stage == Stage.RUNNING) {
            connector.cancel(now);
        }
        if (byRelay && lastedMillis < Timers.REFUSAL_MILLIS) {
            schedule.sessionRefused();
        }
        failed(failure, "The session lasted " + Format.duration(lastedMillis) + ". ", now);
    }

    private long dial(long now) {
        if (!connector.isBusy() && !schedule.isDue(uplink.pausedUntil(), now)) {
            return schedule.dialAt();
        }
        try {
            Session session = connector.poll(now);
            if (session == null) {
                return connector.deadline();
            }
            adopt(session, now);
            return now;
        } catch (IOException e) {
            failed(e, "", now);
            return stage == Stage.RUNNING ? schedule.dialAt() : NEVER;
        }
    }

    private void adopt(Session session, long now) {
        if (delivery != null) {
            Problem stall = ProblemKind.NOT_ACKNOWLEDGED.with(
                    Format.duration(now - delivery.session().acknowledgedAt()));
            closeSession(now);
            reporter.noteError(stall, now);
            // The wait spaces out the replacements of sessions that open and never work.
            schedule.backOff(stall, 0, now);
        }
        delivery = new Delivery(context, uplink, session, cursor, gauge, choice.isNamed(), now);
        reporter.opened(now);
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
        long askedMillis = failure instanceof Dismissal dismissal ? dismissal.waitMillis() : 0;
        schedule.backOff(problem, askedMillis, now);
        if (stage != Stage.RUNNING) {
            return;
        }
        gauge.sessionFailed(problem);
        availability.failed(problem, askedMillis);
        if (!cursor.archives()
                && (problem.kind() == ProblemKind.NO_VERSION_1 || problem.kind() == ProblemKind.REDIRECTED)) {
            // The relay has answered, and it is no sink.
            cursor.setArchives(false);
        }
        String next = connector.isBusy()
                ? "Another connection is being tried."
                : "Next try in " + Format.duration(schedule.dialAt() - now) + ".";
        reporter.failed(problem, preface + next, now);
    }
}

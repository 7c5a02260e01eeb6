package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.LONG_AGO;

import tally.feeder.runtime.Backoff;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.net.Timers;

/** Decides when one relay is dialled next. */
final class DialSchedule {
    private final Host host;
    private final Backoff backoff = new Backoff();
    private long dialAt = LONG_AGO;
    private long askedToWaitUntil = LONG_AGO;

    /** When an earlier session last worked. */
    private long workedAt = LONG_AGO;

    /** When the present session last worked. That counts unless the relay now refuses the feeder. */
    private long worksAt = LONG_AGO;

    DialSchedule(Host host) {
        this.host = host;
    }

    long dialAt() {
        return dialAt;
    }

    long workedAt() {
        return Math.max(workedAt, worksAt);
    }

    void sessionWorks(long now) {
        worksAt = now;
    }

    /** The relay itself has ended the session so soon that it does not count as having worked. */
    void sessionRefused() {
        worksAt = LONG_AGO;
    }

    /** Postpones a dial that is due until the budget allows it, and returns whether it may begin now. */
    boolean isDue(long pausedUntil, long now) {
        dialAt = now < dialAt ? dialAt : Math.max(dialAt, pausedUntil);
        return now >= dialAt;
    }

    /** Makes the next dial due at once. Returns false, and changes nothing, if the relay has asked for a wait. */
    boolean hurry(long now) {
        if (now < askedToWaitUntil) {
            return false;
        }
        dialAt = now;
        return true;
    }

    /** Postpones the next dial after a failure, by at least the wait that the relay has asked for. */
    void backOff(Problem cause, long askedMillis, long now) {
        if (worksAt > workedAt) {
            workedAt = worksAt;
            backoff.reset();
        }
        long most = now - workedAt < Timers.RECENT_MILLIS ? Timers.MAX_RECENT_WAIT_MILLIS : longestWaitAfter(cause);
        askedToWaitUntil = now + askedMillis;
        dialAt = Math.max(Math.max(dialAt, askedToWaitUntil), now + backoff.nextWait(most, host.random(1)[0]));
    }

    private static long longestWaitAfter(Problem cause) {
        return switch (cause.kind()) {
            case NAME_NOT_FOUND,
                    NAME_BLOCKED,
                    DNS_TIMEOUT,
                    CONNECTION_REFUSED,
                    CONNECT_TIMEOUT,
                    NO_ROUTE,
                    WEB_PAGE,
                    NOT_ACKNOWLEDGED,
                    TOO_SLOW,
                    SEND_TIMEOUT,
                    SILENT -> Timers.MAX_UNREACHABLE_WAIT_MILLIS;
            default -> Timers.MAX_REFUSED_WAIT_MILLIS;
        };
    }
}

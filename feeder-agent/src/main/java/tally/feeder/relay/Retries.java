package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;

import tally.feeder.limit.Backoff;
import tally.feeder.limit.Timers;
import tally.feeder.problem.Problem;

/** How long to wait before a relay is dialled again. */
final class Retries {

    private final Backoff backoff = new Backoff();
    private long workedAt = LONG_AGO;

    /** When the present session last worked. It counts unless the relay now refuses. */
    private long worksAt = LONG_AGO;

    void sessionWorks(long now) {
        worksAt = now;
    }

    /** The relay itself has ended the session so soon that it does not count as having worked. */
    void sessionRefused() {
        worksAt = LONG_AGO;
    }

    long workedAt() {
        return Math.max(workedAt, worksAt);
    }

    long nextWait(Problem cause, byte random, long now) {
        if (worksAt > workedAt) {
            workedAt = worksAt;
            backoff.reset();
        }
        long max =
                switch (cause.kind()) {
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
        return backoff.nextWait(now - workedAt < Timers.RECENT_MILLIS ? Timers.MAX_RECENT_WAIT_MILLIS : max, random);
    }
}

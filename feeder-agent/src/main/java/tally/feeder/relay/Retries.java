package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;

import tally.feeder.limit.Backoff;
import tally.feeder.limit.Timers;
import tally.feeder.problem.Problem;

/** How long to wait before a relay is dialled again. */
final class Retries {

    private final Backoff backoff = new Backoff();
    private long workedAt = LONG_AGO;

    void sessionWorks(long now) {
        workedAt = now;
        backoff.reset();
    }

    long nextWait(Problem cause, byte random, long now) {
        long max =
                switch (cause.kind()) {
                    case NAME_NOT_FOUND,
                            NAME_BLOCKED,
                            DNS_TIMEOUT,
                            CONNECTION_REFUSED,
                            CONNECT_TIMEOUT,
                            NO_ROUTE,
                            NOT_ACKNOWLEDGED,
                            TOO_SLOW,
                            SEND_TIMEOUT,
                            SILENT -> Timers.MAX_UNREACHABLE_WAIT_MILLIS;
                    default -> Timers.MAX_REFUSED_WAIT_MILLIS;
                };
        return backoff.nextWait(now - workedAt < Timers.RECENT_MILLIS ? Timers.MAX_RECENT_WAIT_MILLIS : max, random);
    }
}

package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.limit.Backoff;
import tally.feeder.problem.Problem;

/** How long to wait before a relay is dialled again. */
final class Retries {
    /** For a minute after a session that worked, so that a short fault cannot outlast the backlog. */
    private static final long MAX_RECENT_WAIT_MILLIS = 4 * SECOND;

    private static final long MAX_UNREACHABLE_WAIT_MILLIS = 40 * SECOND;
    private static final long MAX_REFUSED_WAIT_MILLIS = 300 * SECOND;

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
                            SILENT -> MAX_UNREACHABLE_WAIT_MILLIS;
                    default -> MAX_REFUSED_WAIT_MILLIS;
                };
        return backoff.nextWait(now - workedAt < MINUTE ? MAX_RECENT_WAIT_MILLIS : max, random);
    }
}

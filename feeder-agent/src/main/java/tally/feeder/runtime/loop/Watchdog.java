package tally.feeder.runtime.loop;

import static tally.feeder.runtime.Millis.SECOND;

import java.util.function.Supplier;
import org.slf4j.event.Level;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.ProblemKind;

/** Feeds systemd's watchdog from the loop, and only while no blocking call is stuck. */
public final class Watchdog implements Part {
    /** This is a sixth of the units' WatchdogSec. */
    private static final long INTERVAL_MILLIS = 10 * SECOND;
    /** A loop that wakes this often anyway is never woken for the watchdog. */
    private static final long SLACK_MILLIS = 2 * SECOND;

    private final Host host;
    private final Supplier<String> status;
    private final long startedAt;
    private long dueAt;
    private boolean stuck;

    public Watchdog(Host host, Supplier<String> status) {
        this.host = host;
        this.status = status;
        startedAt = host.now();
        dueAt = startedAt;
    }

    @Override
    public long poll(long now) {
        if (now >= dueAt) {
            // Notifications come often at first, because the owner who has just started the service is looking.
            dueAt = now + (now - startedAt < INTERVAL_MILLIS ? SECOND : INTERVAL_MILLIS);
            boolean wasStuck = stuck;
            stuck = !host.blockingCallsAdvance();
            if (stuck && !wasStuck) {
                host.log(
                        Level.ERROR,
                        ProblemKind.CALL_HANGS.with(Format.duration(Host.STUCK_CALL_MILLIS))
                                + ". The watchdog will restart the feeder.");
            }
            if (host.isSupervised()) {
                host.notifySystemd(
                        stuck ? "STATUS=degraded: a system call hangs" : "WATCHDOG=1\nSTATUS=" + status.get());
            }
        }
        return dueAt + SLACK_MILLIS;
    }
}

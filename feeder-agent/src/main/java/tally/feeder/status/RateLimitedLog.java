package tally.feeder.status;

import static tally.feeder.host.Millis.HOUR;
import static tally.feeder.host.Millis.LONG_AGO;
import static tally.feeder.host.Millis.MINUTE;

import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.event.Level;
import tally.feeder.host.Host;

/**
 * The log of one part, such as a source or a relay. However that part behaves, it writes a bounded number of lines,
 * and what it holds back is counted in the next one.
 */
public final class RateLimitedLog {
    /** With the 288 summaries, this keeps a day of one part failing in ever new ways under 400 lines. */
    private static final int BURST_LINES = 12;

    private static final long MILLIS_PER_LINE = 20 * MINUTE;
    private static final long REMINDER_MILLIS = 6 * HOUR;
    private static final int MAX_CAUSES = 8;

    private final Host host;
    private final Map<String, Long> saidAt = new LinkedHashMap<>();
    private long budgetFullAt = LONG_AGO;
    private long heldBack;

    public RateLimitedLog(Host host) {
        this.host = host;
    }

    public void info(String line) {
        write(Level.INFO, line);
    }

    public void warn(String line) {
        write(Level.WARN, line);
    }

    /** Warns of a cause once, and then every six hours until {@link #recovered}, however often it recurs. */
    public void trouble(String cause, String consequence) {
        long now = host.now();
        if (now - saidAt.getOrDefault(cause, LONG_AGO) < REMINDER_MILLIS) {
            heldBack++;
        } else if (write(Level.WARN, cause + ". " + consequence)) {
            saidAt.put(cause, now);
            if (saidAt.size() > MAX_CAUSES) {
                saidAt.remove(saidAt.keySet().iterator().next());
            }
        }
    }

    public void recovered(String line) {
        saidAt.clear();
        info(line);
    }

    private boolean write(Level level, String line) {
        long now = host.now();
        long fullAt = Math.max(budgetFullAt, now) + MILLIS_PER_LINE;
        if (fullAt - now > BURST_LINES * MILLIS_PER_LINE) {
            heldBack++;
            return false;
        }
        budgetFullAt = fullAt;
        String note = heldBack == 0 ? "" : " [" + Format.count(heldBack) + " similar lines not logged]";
        host.log(level, Format.printable(line) + note);
        heldBack = 0;
        return true;
    }
}

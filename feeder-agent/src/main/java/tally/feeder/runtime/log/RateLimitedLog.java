package tally.feeder.runtime.log;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;

import java.util.Map;
import org.slf4j.event.Level;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.runtime.TokenBucket;

/**
 * The log of one part, such as a source or a relay. However that part behaves, it writes a bounded number of lines,
 * and what it holds back is counted in the next one.
 */
public final class RateLimitedLog {
    /**
     * These two limits keep a day under 400 lines, the 288 summaries included, even if one part fails in ever new
     * ways.
     */
    private static final int BURST_LINES = 12;

    private static final long SECONDS_PER_LINE = 20 * 60;
    private static final long REMINDER_MILLIS = 6 * HOUR;
    private static final int MAX_CAUSES = 8;

    private final LogOutput output;
    private final Map<String, Long> saidAt = new BoundedMap<>(MAX_CAUSES);
    /** Each token in this bucket is one second of waiting. */
    private final TokenBucket allowance;

    private long heldBack;

    public RateLimitedLog(LogOutput output) {
        this.output = output;
        allowance = new TokenBucket(1, BURST_LINES * SECONDS_PER_LINE, output.now());
    }

    public void info(String line) {
        write(Level.INFO, line);
    }

    public void trouble(Problem problem, String consequence) {
        trouble("", problem, consequence);
    }

    /** Warns of a cause once, and then every six hours until {@link #recovered}, however often it recurs. */
    public void trouble(String subject, Problem problem, String consequence) {
        String cause = subject.isEmpty() ? problem.toString() : subject + ": " + problem;
        long now = output.now();
        if (now - saidAt.getOrDefault(cause, LONG_AGO) < REMINDER_MILLIS) {
            heldBack++;
        } else if (write(Level.WARN, consequence.isEmpty() ? cause : cause + ". " + consequence)) {
            saidAt.put(cause, now);
        }
    }

    public void recovered(String line) {
        saidAt.clear();
        info(line);
    }

    long now() {
        return output.now();
    }

    void holdBack() {
        heldBack++;
    }

    /** Returns false if the allowance is spent. */
    boolean write(Level level, String line) {
        if (allowance.available(output.now()) < SECONDS_PER_LINE) {
            heldBack++;
            return false;
        }
        force(level, line);
        return true;
    }

    /** Writes the line even if the allowance is spent. The debt is limited to one burst. */
    void force(Level level, String line) {
        if (allowance.available(output.now()) > -BURST_LINES * SECONDS_PER_LINE) {
            allowance.charge(SECONDS_PER_LINE, output.now());
        }
        String note = heldBack == 0 ? "" : " [" + Format.count(heldBack) + " similar lines not logged]";
        output.log(level, Format.printable(line) + note);
        heldBack = 0;
    }
}

package tally.feeder.runtime.log;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * The log of something that has a state, such as a source or a relay. It writes a bounded number of lines, and its last
 * line is never a state that has passed: when it must hold lines back it says so, and logs the state that then lasts.
 */
public final class StateLog {
    private static final long REMINDER_MILLIS = 6 * HOUR;
    private static final long MIN_HOLD_MILLIS = 5 * SECOND;
    /** Each such wait ends in two lines. That keeps a day under 400 lines, the 288 summaries included. */
    private static final long MAX_HOLD_MILLIS = 40 * MINUTE;

    /** One report. It says that all is well if it has no problem. */
    private record Line(@Nullable Problem problem, String text, long at) {}

    private final String subject;
    private final RateLimitedLog log;
    private @Nullable Line written;
    private @Nullable Line heldBack;
    private long holdMillis = MIN_HOLD_MILLIS;

    public StateLog(String subject, RateLimitedLog log) {
        this.subject = subject;
        this.log = log;
    }

    public void good(String text) {
        report(new Line(null, subject + ": " + text, log.now()));
    }

    /** A problem that is reported again and again is logged every six hours. */
    public void bad(Problem problem, String consequence) {
        report(new Line(
                problem, subject + ": " + problem + (consequence.isEmpty() ? "" : ". " + consequence), log.now()));
    }

    public void poll(long now) {
        if (heldBack != null && now - heldBack.at() >= holdMillis) {
            written = heldBack;
            heldBack = null;
            holdMillis = Math.min(MAX_HOLD_MILLIS, 4 * holdMillis);
            log.force(written.problem() == null ? Level.INFO : Level.WARN, written.text());
        }
    }

    private void report(Line line) {
        Line latest = heldBack != null ? heldBack : written;
        boolean repeat =
                latest != null && line.problem() != null && line.problem().equals(latest.problem());
        if (repeat && line.at() - requireNonNull(latest).at() < REMINDER_MILLIS) {
            log.holdBack();
        } else if (heldBack != null) {
            log.holdBack();
            heldBack = line;
        } else if (log.write(line.problem() == null ? Level.INFO : Level.WARN, line.text())) {
            holdMillis =
                    written == null || line.at() - written.at() > 2 * MAX_HOLD_MILLIS ? MIN_HOLD_MILLIS : holdMillis;
            written = line;
        } else {
            heldBack = line;
            if (written != null) {
                log.force(Level.WARN, subject + ": " + ProblemKind.KEEPS_CHANGING.with() + ".");
            }
        }
    }
}

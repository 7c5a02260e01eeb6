package tally.feeder.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static tally.feeder.host.Millis.MINUTE;
import static tally.feeder.host.Millis.NEVER;
import static tally.feeder.host.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.beast.LeftOut;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;

/**
 * Tells the owner and systemd how things stand: a summary in the journal, the unit's status line, the watchdog, and a
 * report for whoever asks. All of it comes from the loop, so none of it can outlive the loop's last real turn.
 */
public final class Reporter {
    private static final long SUMMARY_MILLIS = 5 * MINUTE;

    /** A sixth of the unit's WatchdogSec. */
    private static final long SUPERVISOR_MILLIS = 10 * SECOND;

    /** Any local user may ask, so answers are rationed. */
    private static final long ANSWER_MILLIS = 50;

    private final Host host;
    private final Supplier<Report> reports;
    private final @Nullable Listener askers;
    private final long startedAt;
    private long summaryAt;
    private long supervisorAt;
    private long answerAt;
    private boolean muted;
    private boolean stuck;
    private Totals summarised = new Totals(0, 0, 0, 0, 0);

    private record Totals(long heard, long leftOut, long dropped, long missed, long sentBytes) {}

    public Reporter(Host host, Supplier<Report> reports, @Nullable Listener askers) {
        this.host = host;
        this.reports = reports;
        this.askers = askers;
        startedAt = host.now();
        summaryAt = startedAt + SUMMARY_MILLIS;
        supervisorAt = startedAt;
    }

    /** Returns no deadline for the timed work: that rides on the wake-up for each second's batch. */
    public long poll(long now) {
        if (now >= supervisorAt) {
            // Often at first, because the owner who has just started the service is looking.
            supervisorAt = now + (now - startedAt < SUPERVISOR_MILLIS ? SECOND : SUPERVISOR_MILLIS);
            tellSupervisor();
        }
        if (now >= summaryAt) {
            summaryAt = now - summaryAt < SUMMARY_MILLIS ? summaryAt + SUMMARY_MILLIS : now + SUMMARY_MILLIS;
            summarise();
        }
        return askers == null ? NEVER : answer(askers, now);
    }

    private void tellSupervisor() {
        boolean wasStuck = stuck;
        stuck = !host.helpersAdvance();
        if (stuck && !wasStuck) {
            host.log(
                    Level.ERROR,
                    "a DNS, disk or serial call has hung for 10 min. The watchdog will restart the feeder.");
        }
        host.tellSupervisor(
                stuck
                        ? "STATUS=degraded: a system call hangs"
                        : "WATCHDOG=1\nSTATUS=" + reports.get().headline());
    }

    private void summarise() {
        Report report = reports.get();
        long heard = 0;
        long leftOut = 0;
        long missed = 0;
        for (SourceReport source : report.sources()) {
            heard += source.receptions();
            for (Map.Entry<LeftOut, Long> count : source.leftOut().entrySet()) {
                leftOut += count.getKey() == LeftOut.HEARTBEATS ? 0 : count.getValue();
            }
        }
        for (RelayReport relay : report.relays()) {
            missed += relay.named() ? relay.missedReceptions() : 0;
        }
        Totals before = summarised;
        summarised = new Totals(heard, leftOut, report.dropped(), missed, report.sentBytes());
        host.log(
                report.isFeeding() ? Level.INFO : Level.WARN,
                report.headline() + ". Last 5 min: " + Words.count(heard - before.heard()) + " receptions, "
                        + Words.bytes(report.sentBytes() - before.sentBytes()) + " sent"
                        + ifAny(leftOut - before.leftOut(), " left out")
                        + ifAny(report.dropped() - before.dropped(), " over the ceiling")
                        + ifAny(missed - before.missed(), " missed by relays"));
    }

    private static String ifAny(long count, String what) {
        return count == 0 ? "" : ", " + Words.count(count) + what;
    }

    private long answer(Listener listener, long now) {
        if (now < answerAt) {
            return answerAt;
        }
        if (muted) {
            muted = false;
            listener.mute(false);
        }
        try {
            Link asker = listener.accept();
            if (asker == null) {
                return NEVER;
            }
            try {
                // One write is enough: a report is a few kilobytes, and a new socket has room for hundreds.
                asker.write(ByteBuffer.wrap(ReportJson.write(reports.get()).getBytes(UTF_8)));
            } finally {
                asker.close();
            }
        } catch (IOException e) {
            // Whoever asked has gone, or will say that there was no answer.
        }
        muted = true;
        listener.mute(true);
        answerAt = now + ANSWER_MILLIS;
        return answerAt;
    }
}

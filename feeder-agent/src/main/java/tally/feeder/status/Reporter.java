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
    private final @Nullable Listener clients;
    private final long startedAt;
    private long summaryAt;
    private long supervisorAt;
    private long answerAt;
    private boolean muted;
    private boolean stuck;
    private Totals summarised = new Totals(0, 0, 0, 0, 0);

    private record Totals(long heard, long leftOut, long dropped, long missed, long sentBytes) {}

    public Reporter(Host host, Supplier<Report> reports, @Nullable Listener clients) {
        this.host = host;
        this.reports = reports;
        this.clients = clients;
        startedAt = host.now();
        summaryAt = startedAt + SUMMARY_MILLIS;
        supervisorAt = startedAt;
    }

    /** Returns no deadline for the timed work: that rides on the wake-up for each second's batch. */
    public long poll(long now) {
        if (now >= supervisorAt) {
            // Often at first, because the owner who has just started the service is looking.
            supervisorAt = now + (now - startedAt < SUPERVISOR_MILLIS ? SECOND : SUPERVISOR_MILLIS);
            notifySystemd();
        }
        if (now >= summaryAt) {
            summaryAt = now - summaryAt < SUMMARY_MILLIS ? summaryAt + SUMMARY_MILLIS : now + SUMMARY_MILLIS;
            summarise();
        }
        return clients == null ? NEVER : answer(clients, now);
    }

    private void notifySystemd() {
        boolean wasStuck = stuck;
        stuck = !host.blockingCallsAdvance();
        if (stuck && !wasStuck) {
            host.log(
                    Level.ERROR,
                    "a DNS, disk or serial call has hung for 10 min. The watchdog will restart the feeder.");
        }
        host.notifySystemd(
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
                report.headline() + ". Last 5 min: " + Format.count(heard - before.heard()) + " receptions, "
                        + Format.bytes(report.sentBytes() - before.sentBytes()) + " sent"
                        + ifAny(leftOut - before.leftOut(), " left out")
                        + ifAny(report.dropped() - before.dropped(), " over the ceiling")
                        + ifAny(missed - before.missed(), " missed by relays"));
    }

    private static String ifAny(long count, String what) {
        return count == 0 ? "" : ", " + Format.count(count) + what;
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
            Link client = listener.accept();
            if (client == null) {
                return NEVER;
            }
            try {
                // One write is enough: a report is a few kilobytes, and a new socket has room for hundreds.
                client.write(ByteBuffer.wrap(ReportJson.write(reports.get()).getBytes(UTF_8)));
            } finally {
                client.close();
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

package tally.feeder.feed.status;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;

import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.event.Level;
import tally.feeder.beast.LeftOut;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;

/** Writes a line to the journal every five minutes. */
public final class JournalSummary implements Part {
    private static final long SUMMARY_MILLIS = 5 * MINUTE;

    private final Host host;
    private final Supplier<FeederStatus> reports;
    private long summaryAt;
    private Totals summarised = new Totals(0, 0, 0, 0, 0, 0, 0);

    private record Totals(
            long heard, long leftOut, long dropped, long lineDropped, long thinned, long missed, long sentBytes) {}

    public JournalSummary(Host host, Supplier<FeederStatus> reports) {
        this.host = host;
        this.reports = reports;
        summaryAt = host.now() + SUMMARY_MILLIS;
    }

    /** Returns no deadline, because the loop wakes for each second's batch anyway. */
    @Override
    public long poll(long now) {
        if (now >= summaryAt) {
            summaryAt = now - summaryAt < SUMMARY_MILLIS ? summaryAt + SUMMARY_MILLIS : now + SUMMARY_MILLIS;
            summarise();
        }
        return NEVER;
    }

    private void summarise() {
        FeederStatus report = reports.get();
        long heard = 0;
        long leftOut = 0;
        long missed = 0;
        for (SourceStatus source : report.sources()) {
            heard += source.receptions();
            for (Map.Entry<LeftOut, Long> count : source.leftOut().entrySet()) {
                leftOut += count.getKey() == LeftOut.HEARTBEATS || count.getKey() == LeftOut.STRAY_BYTES
                        ? 0
                        : count.getValue();
            }
        }
        for (RelayStatus relay : report.relays()) {
            missed += relay.named() ? relay.missedReceptions() : 0;
        }
        Totals before = summarised;
        long thinned = report.budget() == null ? 0 : report.budget().dropped();
        summarised = new Totals(
                heard, leftOut, report.ceilingDropped(), report.lineDropped(), thinned, missed, report.sentBytes());
        host.log(
                report.isFeeding() ? Level.INFO : Level.WARN,
                report.summary() + ". Last 5 min: " + Format.count(heard - before.heard()) + " receptions, "
                        + Format.bytes(report.sentBytes() - before.sentBytes()) + " sent"
                        + ifAny(leftOut - before.leftOut(), " left out")
                        + ifAny(report.ceilingDropped() - before.dropped(), " over the ceiling")
                        + ifAny(report.lineDropped() - before.lineDropped(), " thinned out for a narrow line")
                        + ifAny(thinned - before.thinned(), " thinned out for the budget")
                        + ifAny(missed - before.missed(), " missed by relays"));
    }

    private static String ifAny(long count, String what) {
        return count == 0 ? "" : ", " + Format.count(count) + what;
    }
}

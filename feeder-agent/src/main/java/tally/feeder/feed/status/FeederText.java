package tally.feeder.feed.status;

import static tally.feeder.runtime.log.Format.count;

import java.util.StringJoiner;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.PlaceText;
import tally.feeder.runtime.report.TextPage;
import tally.feeder.wire.Geoid;

/** The feeder's status for a person. */
final class FeederText {
    private FeederText() {}

    static String of(FeederStatus status, Geoid geoid) {
        TextPage page = TextPage.ofService(status.summary(), status.key(), status.uptimeS(), status.software());
        FeederStatus.BudgetUse budget = status.budget();
        page.line("place", status.place() == null ? "none is sent" : PlaceText.of(status.place(), geoid));
        page.line("clock", PlaceText.ofClock(status.clock()));
        page.line(
                "limits",
                "ceiling " + count(status.ceiling()) + " bytes a second, budget "
                        + (budget == null ? "off" : Format.bytes(budget.bytesPerMonth())) + ", quiet-limit "
                        + (status.quietLimitS() == null ? "off" : Format.seconds(status.quietLimitS())));
        status.sources().forEach(source -> source(source, page));
        if (status.ceilingDropped() > 0) {
            page.line("ceiling", count(status.ceilingDropped()) + " receptions dropped");
        }
        if (status.lineDropped() > 0) {
            page.line("line", count(status.lineDropped()) + " receptions dropped");
        }
        page.problem(status.problem());
        if (budget != null) {
            page.line(
                    "budget",
                    Math.round(1000 * budget.keptShare()) / 10.0 + "% of receptions kept; about "
                            + Format.bytes(budget.projectedBytes()) + " in 31 days, with TCP/IP");
        }
        status.relays().forEach(relay -> relay(relay, page));
        page.line(
                "upload",
                Format.bytes(status.sentBytes()) + " sent, about " + Format.bytes(status.projectedBytesPerMonth())
                        + " a month at this rate");
        return page.toString();
    }

    private static void source(SourceStatus source, TextPage page) {
        String state = Format.key(source.state());
        if (source.state() == SourceStatus.State.RECEIVING) {
            state += " " + source.stream() + ", " + count(source.receptionsPerS()) + "/s";
        } else if (source.quietS() != null) {
            state += ", last reception " + Format.seconds(source.quietS()) + " ago";
        }
        page.line(source.name(), source.address() + ": " + state + ", " + count(source.receptions()) + " in all");
        page.problem(source.problem());
        StringJoiner leftOut = new StringJoiner(", ");
        source.leftOut().forEach((why, frames) -> {
            if (frames > 0) {
                leftOut.add(count(frames) + " " + Format.key(why).replace('_', ' '));
            }
        });
        if (leftOut.length() > 0) {
            page.line("", "left out: " + leftOut);
        }
    }

    private static void relay(RelayStatus relay, TextPage page) {
        page.line(
                "relay",
                relay.address() + (relay.named() ? "" : " (from a hint)") + ": " + Format.key(relay.state())
                        + (relay.nextTryS() == null ? "" : ", next try in " + Format.seconds(relay.nextTryS())));
        page.line(
                "",
                "sent " + count(relay.sentBatches()) + " batches, " + Format.bytes(relay.sentBytes())
                        + (relay.missedBatches() == 0
                                ? ""
                                : "; missed " + count(relay.missedReceptions()) + " receptions"));
        if (relay.state() == RelayStatus.State.BEHIND) {
            page.line("", count(relay.waitingReceptions()) + " receptions wait: " + relay.problem());
        }
        if (relay.lastErrorAgoS() != null) {
            page.line("", "last error, " + Format.seconds(relay.lastErrorAgoS()) + " ago: " + relay.lastError());
        }
    }
}

package tally.feeder.feed.status;

import tally.feeder.beast.LeftOut;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.runtime.report.Metrics;

/** Turns the feeder's status into metrics. */
final class FeederMetrics {
    private FeederMetrics() {}

    static void write(FeederStatus status, Metrics out) {
        out.service(status.software(), status.key(), status.uptimeS(), status.problem());
        out.add("sealed_batches_total", "Batches signed.", Metrics.NO_LABELS, status.sealedBatches());
        out.add(
                "ceiling_dropped_receptions_total",
                "Dropped for the ceiling.",
                Metrics.NO_LABELS,
                status.ceilingDropped());
        out.add("line_dropped_receptions_total", "Dropped for a narrow line.", Metrics.NO_LABELS, status.lineDropped());
        FeederStatus.BudgetUse budget = status.budget();
        if (budget != null) {
            out.add("budget_bytes", "The budget for a month.", Metrics.NO_LABELS, budget.bytesPerMonth());
            out.add(
                    "budget_charged_bytes_total",
                    "What crossed the line, with TCP/IP.",
                    Metrics.NO_LABELS,
                    budget.chargedBytes());
            out.add("budget_dropped_receptions_total", "Dropped for the budget.", Metrics.NO_LABELS, budget.dropped());
        }
        status.sources().forEach(each -> source(each, out));
        status.relays().forEach(each -> relay(each, out));
    }

    private static void source(SourceStatus source, Metrics out) {
        Object[] labels = Metrics.labels("source", source.name());
        out.add("source_up", "1 while the source works.", labels, source.state().isHealthy());
        out.add("source_receptions_total", "This antenna's own receptions.", labels, source.receptions());
        source.leftOut().forEach((why, count) -> {
            if (why == LeftOut.STRAY_BYTES) {
                out.add("source_stray_bytes_total", "Bytes that belong to no frame.", labels, count);
            } else {
                out.add(
                        "source_left_out_total",
                        "Frames and lines that were not published.",
                        Metrics.labels("source", source.name(), "reason", why),
                        count);
            }
        });
        out.problem(source.name(), source.problem());
    }

    private static void relay(RelayStatus relay, Metrics out) {
        Object[] labels = Metrics.labels("relay", relay.address());
        out.add("relay_feeding", "1 while the relay keeps up.", labels, relay.state() == RelayStatus.State.FEEDING);
        out.add("relay_sent_bytes_total", "Bytes that it acknowledged.", labels, relay.sentBytes());
        out.add("relay_sent_receptions_total", "Receptions that it acknowledged.", labels, relay.sentReceptions());
        out.add(
                "relay_missed_receptions_total",
                "Receptions that it will never get.",
                labels,
                relay.missedReceptions());
        out.add(
                "relay_waiting_receptions",
                "Receptions in the backlog or on the way.",
                labels,
                relay.waitingReceptions());
        out.problem("relay " + relay.address(), relay.problem());
    }
}

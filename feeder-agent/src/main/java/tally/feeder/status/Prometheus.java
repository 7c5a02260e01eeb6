package tally.feeder.status;

import static tally.feeder.limit.Millis.SECOND;
import static tally.feeder.status.Exposition.labels;

import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveStatus;
import tally.feeder.beast.LeftOut;
import tally.feeder.problem.Problem;
import tally.feeder.relay.RelayStatus;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.sink.OutputStatus;
import tally.feeder.source.SourceStatus;
import tally.feeder.wire.PublicKey;

/** A status as metrics. */
public final class Prometheus {
    private static final Object[] NONE = {};

    private final Exposition out;

    /** {@code instance} names a further antenna, whose series must differ from the first one's. */
    public Prometheus(boolean sink, @Nullable String instance) {
        out = new Exposition(
                sink ? "tally_sink_" : "tally_feeder_", instance == null ? NONE : labels("antenna", instance));
    }

    public String of(ServiceStatus status, long wallMillis) {
        out.add("feeding", "1 while all is well, as status exits 0.", NONE, status.isFeeding());
        out.add("report_timestamp_seconds", "When this was written.", NONE, wallMillis / SECOND);
        if (status instanceof FeederStatus ofFeeder) {
            feeder(ofFeeder);
        } else if (status instanceof SinkStatus ofSink) {
            sink(ofSink);
        }
        return out.takeText();
    }

    private void head(String software, PublicKey key, long uptimeSeconds, @Nullable Problem problem) {
        out.add("info", "The release and the public key.", labels("software", software, "key", key), 1);
        out.add("uptime_seconds", "Since the start.", NONE, uptimeSeconds);
        problem("general", problem);
    }

    private void feeder(FeederStatus status) {
        head(status.software(), status.key(), status.uptimeS(), status.problem());
        out.add("sealed_batches_total", "Batches signed.", NONE, status.sealedBatches());
        out.add("ceiling_dropped_receptions_total", "Dropped for the ceiling.", NONE, status.ceilingDropped());
        out.add("line_dropped_receptions_total", "Dropped for a narrow line.", NONE, status.lineDropped());
        FeederStatus.BudgetUse budget = status.budget();
        if (budget != null) {
            out.add("budget_bytes", "The budget for a month.", NONE, budget.bytesPerMonth());
            out.add("budget_charged_bytes_total", "What crossed the line, with TCP/IP.", NONE, budget.chargedBytes());
            out.add("budget_dropped_receptions_total", "Dropped for the budget.", NONE, budget.dropped());
        }
        status.sources().forEach(this::source);
        status.relays().forEach(this::relay);
    }

    private void source(SourceStatus source) {
        Object[] labels = labels("source", source.name());
        out.add("source_up", "1 while the source works.", labels, source.state().isHealthy());
        out.add("source_receptions_total", "This antenna's own receptions.", labels, source.receptions());
        source.leftOut().forEach((why, count) -> {
            if (why == LeftOut.STRAY_BYTES) {
                out.add("source_stray_bytes_total", "Bytes that belong to no frame.", labels, count);
            } else {
                out.add(
                        "source_left_out_total",
                        "Frames and lines that were not published.",
                        labels("source", source.name(), "reason", why),
                        count);
            }
        });
        problem(source.name(), source.problem());
    }

    private void relay(RelayStatus relay) {
        Object[] labels = labels("relay", relay.address());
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
        problem("relay " + relay.address(), relay.problem());
    }

    private void sink(SinkStatus status) {
        head(status.software(), status.key(), status.uptimeS(), status.problem());
        status.feeders().forEach(this::knownFeeder);
        for (OutputStatus output : status.outputs()) {
            Object[] labels = labels("output", output.address());
            out.add("output_readers", "Decoders that read the output.", labels, output.readers());
            out.add(
                    "output_unread_receptions_total",
                    "Receptions that had no reader.",
                    labels,
                    output.unreadReceptions());
            out.add(
                    "output_late_receptions_total",
                    "Receptions that came too late for it.",
                    labels,
                    output.lateReceptions());
        }
        ArchiveStatus archive = status.archive();
        if (archive != null) {
            out.add("archive_written_bytes_total", "Bytes archived.", NONE, archive.bytes());
            out.add("archive_lost_batches_total", "Batches verified and not archived.", NONE, archive.lostBatches());
            out.add("archive_size_bytes", "All its files.", NONE, archive.sizeBytes());
            problem("archive", archive.problem());
        }
    }

    private void knownFeeder(KnownFeederStatus feeder) {
        Object[] labels = labels("feeder", feeder.name() == null ? feeder.key() : feeder.name());
        out.add("feeder_connected", "1 unless the feeder is away.", labels, feeder.isConnected());
        out.add("feeder_receptions_total", "Receptions verified.", labels, feeder.receptions());
        out.add(
                "feeder_dropped_receptions_total",
                "Dropped by the feeder, by its signed count.",
                labels,
                feeder.dropped());
        out.add(
                "feeder_missing_batches_total",
                "Batches that were sealed and never came.",
                labels,
                feeder.missingBatches());
        out.add("feeder_cloned", "1 while two machines feed under its key.", labels, feeder.cloned());
        out.add("feeder_old_key", "1 during a rotation until it is seen on the new key.", labels, feeder.oldKey());
        out.add(
                "feeder_late",
                "1 while its batches come over 5 s late.",
                labels,
                feeder.state() == KnownFeederStatus.State.LATE);
        if (feeder.lagS() != null && feeder.clockErrorS() != null) {
            out.add("feeder_lag_seconds", "How late its last batch came.", labels, feeder.lagS());
            out.add("feeder_clock_error_seconds", "Negative while its clock is behind.", labels, feeder.clockErrorS());
        }
        if (feeder.lastSeenMs() != null) {
            out.add(
                    "feeder_last_seen_timestamp_seconds",
                    "When it was last heard.",
                    labels,
                    feeder.lastSeenMs() / SECOND);
        }
        problem("feeder " + (feeder.name() == null ? feeder.key() : feeder.name()), feeder.problem());
    }

    private void problem(String subject, @Nullable Problem problem) {
        if (problem != null) {
            out.add(
                    "problem",
                    "1 for each present problem.",
                    labels("subject", subject, "problem", problem.kind().label()),
                    1);
        }
    }
}

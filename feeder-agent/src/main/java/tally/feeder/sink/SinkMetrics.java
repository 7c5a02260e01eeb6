package tally.feeder.sink;

import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.archive.store.ArchiveStatus;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.sink.live.OutputStatus;

/** Turns the sink's status into metrics. */
final class SinkMetrics {
    private SinkMetrics() {}

    static void write(SinkStatus status, Metrics out) {
        out.service(status.software(), status.key(), status.uptimeS(), status.problem());
        status.feeders().forEach(each -> knownFeeder(each, out));
        for (OutputStatus output : status.outputs()) {
            Object[] labels = Metrics.labels("output", output.address());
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
            out.add("archive_written_bytes_total", "Bytes archived.", Metrics.NO_LABELS, archive.bytes());
            out.add(
                    "archive_lost_batches_total",
                    "Batches verified and not archived.",
                    Metrics.NO_LABELS,
                    archive.lostBatches());
            out.add("archive_size_bytes", "All its files.", Metrics.NO_LABELS, archive.sizeBytes());
            out.problem("archive", archive.problem());
        }
    }

    private static void knownFeeder(KnownFeederStatus feeder, Metrics out) {
        Object[] labels = Metrics.labels("feeder", feeder.name() == null ? feeder.key() : feeder.name());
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
        out.problem("feeder " + (feeder.name() == null ? feeder.key() : feeder.name()), feeder.problem());
    }
}

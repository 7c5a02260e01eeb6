package tally.feeder.sink;

import static tally.feeder.runtime.log.Format.count;

import tally.feeder.archive.store.ArchiveStatus;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.PlaceText;
import tally.feeder.runtime.report.TextPage;
import tally.feeder.sink.live.OutputStatus;
import tally.feeder.wire.Geoid;

/** The sink's status for a person. */
final class SinkText {
    private SinkText() {}

    static String of(SinkStatus status, Geoid geoid) {
        TextPage page = TextPage.ofService(status.summary(), status.key(), status.uptimeS(), status.software());
        page.problem(status.problem());
        status.feeders().forEach(feeder -> feeder(feeder, page, geoid));
        for (OutputStatus output : status.outputs()) {
            page.line(
                    "output",
                    output.address() + ": " + output.stream() + " of "
                            + (output.feeder() == null ? "all feeders" : output.feeder()) + ", readers: "
                            + output.readers() + ", " + count(output.unreadReceptions()) + " receptions had no reader"
                            + (output.lateReceptions() == 0
                                    ? ""
                                    : ", " + count(output.lateReceptions()) + " were too late"));
        }
        ArchiveStatus archive = status.archive();
        if (archive != null) {
            page.line(
                    "archive",
                    archive.folder() + ": " + count(archive.batches()) + " batches written, "
                            + Format.bytes(archive.bytes()) + ", " + count(archive.lostBatches()) + " lost; "
                            + Format.bytes(archive.sizeBytes()) + " in all");
            page.problem(archive.problem());
        }
        return page.toString();
    }

    private static void feeder(KnownFeederStatus feeder, TextPage page, Geoid geoid) {
        String line = (feeder.name() == null ? feeder.key() + " (no name)" : feeder.name()) + ": "
                + Format.key(feeder.state());
        if (feeder.address() != null) {
            line += ", " + feeder.address() + ", " + count(feeder.receptionsPerS()) + "/s, "
                    + count(feeder.missingBatches()) + " batches missing, " + count(feeder.dropped()) + " dropped";
        }
        if (!feeder.isConnected()) {
            line += (feeder.address() == null ? ", " : "; ")
                    + (feeder.lastSeenMs() == null
                            ? "not seen since the start"
                            : "last seen " + Format.time(feeder.lastSeenMs()));
        }
        page.line("feeder", line + (feeder.oldKey() ? "; not yet seen on the new key" : ""));
        if (feeder.address() != null) {
            PlaceText.addInfo(page, feeder.place(), feeder.clock(), feeder.software(), geoid);
        }
        if (feeder.multilateration() != null) {
            page.line(
                    "",
                    "multilateration "
                            + switch (feeder.multilateration()) {
                                case USABLE -> "can use it";
                                case NO_PLACE -> "cannot use it: it sends no place";
                                case ROUNDED_PLACE -> "cannot use it: its place is rounded";
                                case UNKNOWN_CLOCK -> "cannot use it: its clock is unknown";
                            });
        }
        if (feeder.isConnected() && feeder.lagS() != null && feeder.clockErrorS() != null && feeder.problem() != null) {
            page.line(
                    "",
                    Format.seconds(feeder.lagS()) + " late; its clock is "
                            + Format.seconds(Math.abs(feeder.clockErrorS()))
                            + (feeder.clockErrorS() < 0 ? " behind" : " ahead"));
        }
        page.problem(feeder.problem());
    }
}

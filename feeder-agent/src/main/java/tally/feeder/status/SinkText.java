package tally.feeder.status;

import static tally.feeder.problem.Format.count;

import tally.feeder.archive.ArchiveStatus;
import tally.feeder.problem.Format;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.sink.OutputStatus;

/** The sink's status for a person. */
final class SinkText {
    private SinkText() {}

    static void write(SinkStatus status, Page page) {
        page.problem(status.problem());
        status.feeders().forEach(feeder -> feeder(feeder, page));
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
    }

    private static void feeder(KnownFeederStatus feeder, Page page) {
        String line = (feeder.name() == null ? feeder.key() + " (no name)" : feeder.name()) + ": "
                + Format.key(feeder.state());
        if (feeder.address() != null) {
            line += ", " + feeder.address() + ", " + count(feeder.receptionsPerS()) + "/s, "
                    + count(feeder.missingBatches()) + " batches missing, " + count(feeder.dropped()) + " dropped; "
                    + PlaceText.ofInfo(feeder.place(), feeder.clock(), feeder.software());
        }
        if (!feeder.isConnected()) {
            line += (feeder.address() == null ? ", " : "; ")
                    + (feeder.lastSeenMs() == null
                            ? "not seen since the start"
                            : "last seen " + Format.time(feeder.lastSeenMs()));
        }
        page.line("feeder", line + (feeder.oldKey() ? "; not yet seen on the new key" : ""));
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

package tally.feeder.status;

import static tally.feeder.problem.Format.count;

import tally.feeder.problem.Format;
import tally.feeder.verify.VerifyReport;

/** What {@code verify} found, for a person. */
public final class VerifyText {
    private VerifyText() {}

    public static String of(VerifyReport report) {
        Page page = new Page();
        for (VerifyReport.Feeder feeder : report.feeders()) {
            page.line("feeder", (feeder.name() == null ? "" : feeder.name() + ", ") + feeder.key());
            page.line(
                    "",
                    PlaceText.ofInfo(feeder.place(), feeder.clock(), feeder.software())
                            + (feeder.placeChanged() ? "; it stated another place before" : ""));
            page.line(
                    "",
                    Format.time(feeder.firstMs()) + " to " + Format.time(feeder.lastMs()) + ", boots: "
                            + count(feeder.boots()));
            page.line(
                    "",
                    count(feeder.receptions()) + " receptions in " + count(feeder.batches()) + " batches, "
                            + count(feeder.dropped()) + " dropped by the feeder, " + count(feeder.missingBatches())
                            + " batches missing");
            details(feeder, page);
        }
        report.skipped().forEach(path -> page.line("skipped", path.toString()));
        report.tornTails().forEach(tail -> fault("note", tail, page));
        report.faults().forEach(fault -> fault("FAULT", fault, page));
        if (report.faultCount() > 0) {
            page.plain("FAILED. Faults: " + count(report.faultCount()) + ". Only what verified is counted above.");
        } else {
            page.plain(
                    report.verified()
                            ? "Every signature and chain verifies."
                            : "FAILED. There was no batch to verify, or none in the selection. Archive files end in .tally.");
        }
        return page.toString();
    }

    private static void details(VerifyReport.Feeder feeder, Page page) {
        if (feeder.placeChanged()) {
            feeder.places()
                    .forEach(span -> page.line("place", span(span.fromMs(), span.toMs()) + PlaceText.of(span.place())));
        }
        for (VerifyReport.Gap gap : feeder.gaps()) {
            page.line(
                    "gap",
                    span(gap.fromMs(), gap.toMs())
                            + (gap.batches() == 0 ? "a restart" : count(gap.batches()) + " batches"));
        }
        if (feeder.aircraft() != null) {
            feeder.aircraft()
                    .forEach(heard -> page.line(
                            "aircraft",
                            span(heard.firstMs(), heard.lastMs()) + heard.address() + ", " + count(heard.receptions())
                                    + " receptions"));
            if (feeder.aircraft().isEmpty()) {
                page.line("aircraft", "none of those was heard");
            }
        }
    }

    private static String span(long fromMillis, long toMillis) {
        return Format.time(fromMillis) + " to " + Format.time(toMillis) + ": ";
    }

    private static void fault(String label, VerifyReport.Fault fault, Page page) {
        page.line(label, fault.file() + " at byte " + fault.offset() + ": " + fault.problem());
    }
}

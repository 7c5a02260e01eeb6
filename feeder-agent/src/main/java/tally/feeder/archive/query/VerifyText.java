package tally.feeder.archive.query;

import static tally.feeder.runtime.log.Format.count;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.PlaceText;
import tally.feeder.runtime.report.TextPage;
import tally.feeder.wire.Geoid;

/** What {@code verify} found, for a person. */
public final class VerifyText {
    static final String LIMITS =
            "A signature proves that the holder of a key signed these messages in this order, and that nobody has altered them since. It does not prove that they were really heard, because whoever holds a key can sign anything with it. Nor does it prove that nothing is left out, because an archive or an excerpt can have been cut. Times and places are those that the feeders stated. A receipt proves only what its sink saw, by that sink's clock.";

    static final String LATE =
            "What arrived late or early is a backlog after an outage, a wrong clock on either side, or a forgery. No time was corrected for it.";

    private VerifyText() {}

    public static String of(VerifyReport report, Geoid geoid) {
        TextPage page = new TextPage();
        for (VerifyReport.Feeder feeder : report.feeders()) {
            page.line("feeder", (feeder.name() == null ? "" : feeder.name() + ", ") + feeder.key());
            totals(feeder, page, geoid);
            gaps(feeder, page);
            receipts(feeder, page);
            details(feeder, page, geoid);
        }
        report.sinks().forEach(sink -> page.line("sink", sink + " signed receipts"));
        report.skipped().forEach(path -> page.line("skipped", path.toString()));
        once("note", report.tornTails(), page);
        faults(report, page);
        page.plain("");
        if (report.feeders().stream().anyMatch(feeder -> !feeder.late().isEmpty())) {
            page.paragraph(LATE);
        }
        if (report.verified()) {
            page.paragraph(LIMITS);
        }
        return page.hanging("", 0, verdict(report)).toString();
    }

    static void faults(VerifyReport report, TextPage page) {
        once("FAULT", report.faults(), page);
    }

    static String verdict(VerifyReport report) {
        if (report.faultCount() > 0) {
            return "FAILED. Faults: " + count(report.faultCount()) + ". Only what verified is counted above.";
        } else if (!report.verified()) {
            return report.feeders().isEmpty()
                    ? "FAILED. There was no batch to verify. Archive files end in .tally."
                    : "FAILED. The archive has no batch in the selected time.";
        }
        boolean doubts = report.feeders().stream()
                .anyMatch(each -> !each.gaps().isEmpty()
                        || !each.late().isEmpty()
                        || !each.overlaps().isEmpty());
        return "Every signature and chain verifies." + (doubts ? " But see what is said above of gaps and times." : "");
    }

    private static void totals(VerifyReport.Feeder feeder, TextPage page, Geoid geoid) {
        if (feeder.firstMs() == null || feeder.lastMs() == null) {
            page.line("", "no batch in the selected time");
            return;
        }
        PlaceText.addInfo(page, feeder.place(), feeder.clock(), feeder.software(), geoid);
        if (feeder.placeChanged()) {
            page.line("", "it did not always state the same place");
        }
        page.line(
                "",
                Format.time(feeder.firstMs()) + " to " + Format.time(feeder.lastMs()) + ", boots: "
                        + count(feeder.boots()));
        page.line(
                "",
                count(feeder.receptions()) + " receptions in " + count(feeder.batches()) + " batches, "
                        + count(feeder.dropped()) + " dropped by the feeder"
                        + (feeder.gaps().isEmpty() ? ", no gaps" : ""));
    }

    private static void gaps(VerifyReport.Feeder feeder, TextPage page) {
        for (VerifyReport.Gap gap : feeder.gaps()) {
            page.line(
                    "gap",
                    span(gap.fromMs(), gap.toMs())
                            + (gap.batches() == 0 ? "nothing is known" : count(gap.batches()) + " batches missing"));
        }
        feeder.overlaps()
                .forEach(both -> page.line(
                        "overlap",
                        span(both.fromMs(), both.toMs())
                                + "stated twice, so the feeder's clock was wrong or its key is used twice"));
    }

    private static void receipts(VerifyReport.Feeder feeder, TextPage page) {
        for (VerifyReport.Late late : feeder.late()) {
            page.line(
                    late.byS() > 0 ? "late" : "early",
                    span(late.fromMs(), late.toMs()) + "reached the sink up to " + Format.seconds(Math.abs(late.byS()))
                            + (late.byS() > 0 ? " after" : " before") + " the stated time");
        }
        if (feeder.unreceiptedBatches() > 0) {
            page.line("note", "No receipt confirms the time of " + count(feeder.unreceiptedBatches()) + " batches.");
        }
    }

    private static void details(VerifyReport.Feeder feeder, TextPage page, Geoid geoid) {
        if (feeder.placeChanged()) {
            feeder.places()
                    .forEach(span ->
                            page.line("place", span(span.fromMs(), span.toMs()) + PlaceText.of(span.place(), geoid)));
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

    /** Lists each problem once, with its first place and a count. The JSON has every place. */
    private static void once(String label, List<VerifyReport.Fault> faults, TextPage page) {
        faults.stream()
                .collect(Collectors.groupingBy(VerifyReport.Fault::problem, LinkedHashMap::new, Collectors.toList()))
                .forEach((problem, same) -> {
                    long files = same.stream()
                            .map(VerifyReport.Fault::file)
                            .distinct()
                            .count();
                    page.line(label, problem);
                    page.line(
                            "",
                            (same.size() == 1
                                            ? ""
                                            : count(same.size())
                                                    + (faults.size() == FaultList.MAX_LISTED ? " or more" : "")
                                                    + " times in " + (files == 1 ? "one file" : count(files) + " files")
                                                    + ", first ")
                                    + "at byte " + same.get(0).offset() + " of");
                    page.plain(same.get(0).file().toString());
                });
    }
}

package tally.feeder.archive.query;

import java.util.stream.Collectors;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.TextPage;

/** The note in which an excerpt explains itself to somebody who has never seen one. */
final class ExcerptNote {
    static final String FILE = "README.txt";
    static final String MAP = "flight.kml";

    private ExcerptNote() {}

    /** {@code content} is the report on the excerpt itself. */
    static String of(Selection selection, VerifyReport content) {
        TextPage page = new TextPage();
        page.paragraph(
                "This folder is an excerpt from an archive of tally-feeder. It holds radio messages from aircraft, exactly as the antennas that heard them signed them. This note is not signed.");
        page.line(
                "from",
                selection.fromMillis() == Long.MIN_VALUE
                        ? "the start of the archive"
                        : Format.time(selection.fromMillis()));
        page.line(
                "to",
                selection.toMillis() == Long.MAX_VALUE ? "the end of the archive" : Format.time(selection.toMillis()));
        page.line(
                "aircraft",
                selection.aircraft().isEmpty()
                        ? "all"
                        : selection.aircraft().stream()
                                .sorted()
                                .map(AircraftAddress::text)
                                .collect(Collectors.joining(", ")));
        StringBuilder command = new StringBuilder("    tally-feeder verify .");
        for (VerifyReport.Feeder feeder : content.feeders()) {
            String name = selection.nameOf(feeder.key());
            String named = feeder.key() + (name == null ? "" : " " + Format.printable(name));
            page.line("feeder", named);
            command.append(" \\\n      --accept '")
                    .append(named.replace("'", "'\\''"))
                    .append('\'');
        }
        content.sinks().forEach(sink -> page.line("sink", sink.toString()));
        selection.aircraft().stream()
                .sorted()
                .forEach(address -> command.append(" \\\n      --aircraft '")
                        .append(AircraftAddress.text(address))
                        .append('\''));
        page.plain("")
                .paragraph(
                        "Ask the owners for their keys, and compare them with those above. Then check the excerpt with this command, in this folder:");
        TextPage rest = new TextPage();
        if (!selection.aircraft().isEmpty()) {
            rest.paragraph(
                    MAP
                            + " shows the track in Google Earth. It is only a convenience, and is not signed. Add --kml to the command to make it again.");
        }
        rest.paragraph(VerifyText.LIMITS)
                .paragraph(
                        "Messages are signed a second at a time, so the excerpt also shows all other aircraft that were heard in those seconds, and the places of the antennas.");
        return page + command.toString() + "\n\n" + rest.toString().stripTrailing() + "\n";
    }
}

package tally.feeder.archive.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageFields;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.TextPage;

/** Writes the flights as a list for people, and then says who was listening. */
public final class FlightList implements FlightOutput {
    private static final String ROW = "%-9s %-9s %-8s %-9s %-6s %9s ";
    private static final String NEAR_ROW = "%-9s %-8s %-9s %8s %10s %11s ";
    private static final int MARGIN = 10;
    private static final int KEY_LENGTH = 44;

    private final OutputStream out;
    private final @Nullable Vicinity vicinity;
    private String day = "";
    private long flights;
    private boolean listsUnplaced;
    private boolean hasLate;

    public FlightList(OutputStream out, @Nullable Vicinity vicinity) {
        this.out = out;
        this.vicinity = vicinity;
    }

    @Override
    public void accept(Flight flight) throws IOException {
        TextPage page = new TextPage();
        Approach nearest = flight.path.nearest();
        if (vicinity != null && nearest == null && !listsUnplaced) {
            listsUnplaced = true;
            day = "";
            (flights == 0 ? page.hanging("", 0, noFlight()) : page)
                    .plain("")
                    .hanging("", 0, "These sent no position, so they may have been nearer. The lowest comes first.");
        }
        flights++;
        long millis = nearest == null ? flight.firstMillis : nearest.millis();
        heading(page, millis, nearest != null);
        String address = AircraftAddress.text(flight.address);
        String row = nearest == null
                ? ROW.formatted(
                        clock(millis),
                        clock(flight.lastMillis),
                        address,
                        flight.callsign,
                        flight.squawk,
                        height(flight.lowestFeet, flight.wasOnTheGround))
                : NEAR_ROW.formatted(
                        clock(millis),
                        address,
                        flight.callsign,
                        distance(nearest.metres()),
                        height(nearest.pressureFeet(), nearest.onTheGround()),
                        height(nearest.gnssFeet(), false));
        // The end of the list gives each key in full.
        String feeders = flight.feeders().stream()
                .map(label ->
                        label.length() == KEY_LENGTH && label.endsWith("=") ? label.substring(0, 8) + "..." : label)
                .collect(Collectors.joining(", "));
        if (row.length() + feeders.length() < TextPage.WIDTH) {
            page.plain(row + " " + feeders);
        } else {
            page.plain(row.stripTrailing()).hanging("", MARGIN, "heard by " + feeders);
        }
        Long late = flight.lateSeconds();
        if (late != null && late != 0) {
            hasLate = true;
            page.hanging(
                    "",
                    MARGIN,
                    "It reached the sink " + Format.seconds(Math.abs(late))
                            + (late > 0 ? " late." : " before its stated time."));
        }
        write(page);
    }

    @Override
    public void finish() throws IOException {
        TextPage page = new TextPage();

        if (flights == 0) {
            page.paragraph(noFlight());
        } else {
            page.plain("")
                    .paragraph(
                            "Times are UTC. An altitude is the pressure altitude that the aircraft sent, which can be several hundred feet from its height above the sea."
                                    + (vicinity == null
                                            ? ""
                                            : " The GNSS height is from the aircraft's own satellite receiver. The distance is over the ground, at the nearest moment."));
        }
        if (hasLate) {
            page.paragraph(VerifyText.LATE);
        }
        write(page);
    }

    /** Ends the list with what is needed to judge it: who was listening, and whether all verified. */
    public void conclude(VerifyReport report) throws IOException {
        TextPage page = new TextPage();
        for (VerifyReport.Feeder feeder : report.feeders()) {
            String name = Objects.toString(feeder.name(), feeder.key().toString());
            if (feeder.batches() == 0) {
                page.hanging(
                        "",
                        0,
                        name
                                + (feeder.gaps().isEmpty()
                                        ? " was listening, and heard nothing."
                                        : " was not listening, or what it heard is missing:"));
            } else if (feeder.gaps().isEmpty()) {
                page.hanging(
                        "",
                        0,
                        name + " was listening from " + time(requireNonNull(feeder.firstMs())) + " to "
                                + time(requireNonNull(feeder.lastMs())) + ", without a gap.");
            } else {
                page.hanging("", 0, name + " was not listening, or what it heard is missing, at these times:");
            }
            feeder.gaps().forEach(gap -> page.plain("    " + time(gap.fromMs()) + " to " + time(gap.toMs())));
        }
        if (report.feeders().stream()
                .allMatch(feeder -> feeder.batches() == 0 && !feeder.gaps().isEmpty())) {
            page.plain("Nobody delivered anything in that time, so the list proves nothing.");
        }
        VerifyText.faults(report, page);
        write(page.hanging("", 0, VerifyText.verdict(report)));
    }

    private String noFlight() {
        return vicinity == null
                ? "No flight was heard."
                : "No flight was seen within " + distance(vicinity.metres()) + " of that place.";
    }

    private void heading(TextPage page, long millis, boolean near) {
        String date = Format.time(millis).replaceFirst("T.*", "");
        if (!date.equals(day)) {
            (day.isEmpty() && !listsUnplaced ? page : page.plain("")).plain(date);
            day = date;
            page.plain((near
                            ? NEAR_ROW.formatted("Time", "Aircraft", "Callsign", "Distance", "Altitude", "GNSS height")
                            : ROW.formatted("From", "To", "Aircraft", "Callsign", "Squawk", "Lowest"))
                    + " Heard by");
        }
    }

    private void write(TextPage page) throws IOException {
        out.write(page.toString().getBytes(UTF_8));
    }

    private static String time(long millis) {
        return Format.time(millis).replace('T', ' ').replace("Z", "");
    }

    private static String clock(long millis) {
        return time(millis).replaceFirst(".* ", "");
    }

    private static String height(int feet, boolean onTheGround) {
        if (onTheGround) {
            return "ground";
        }
        return feet == MessageFields.NO_ALTITUDE ? "?" : (feet < 0 ? "-" : "") + Format.count(Math.abs(feet)) + " ft";
    }

    private static String distance(double metres) {
        return metres < 995 ? 10 * Math.round(metres / 10) + " m" : Math.round(metres / 100) / 10.0 + " km";
    }
}

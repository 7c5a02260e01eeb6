package tally.feeder.archive.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageFields;
import tally.feeder.runtime.log.Format;

/** Writes a row of comma-separated values for each flight. */
public final class FlightTable implements FlightOutput {
    private static final String HEADING =
            "icao24,callsign,squawk,first,last,feeders,positions,lowest_ft,nearest_time,nearest_m,nearest_altitude_ft,nearest_gnss_height_ft,late_s\n";

    private final OutputStream out;

    public FlightTable(OutputStream out) throws IOException {
        this.out = out;
        out.write(HEADING.getBytes(UTF_8));
    }

    @Override
    public void accept(Flight flight) throws IOException {
        Approach nearest = flight.path.nearest();
        String row = String.join(
                ",",
                AircraftAddress.text(flight.address),
                CsvRow.cell(flight.callsign),
                flight.squawk,
                Format.time(flight.firstMillis),
                Format.time(flight.lastMillis),
                CsvRow.cell(String.join("; ", flight.feeders())),
                Long.toString(flight.path.count()),
                feet(flight.lowestFeet),
                nearest == null
                        ? ",,,"
                        : String.join(
                                ",",
                                Format.time(nearest.millis()),
                                Long.toString(Math.round(nearest.metres())),
                                feet(nearest.pressureFeet()),
                                feet(nearest.gnssFeet())),
                Objects.toString(flight.lateSeconds(), ""));
        out.write((row + "\n").getBytes(UTF_8));
    }

    private static String feet(int feet) {
        return feet == MessageFields.NO_ALTITUDE ? "" : Integer.toString(feet);
    }
}

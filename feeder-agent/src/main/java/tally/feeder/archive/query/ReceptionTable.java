package tally.feeder.archive.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.MessageFields;
import tally.feeder.beast.Reception;
import tally.feeder.beast.Sighting;
import tally.feeder.runtime.log.Format;

/** Writes a row of comma-separated values for each reception. A field is right or empty. */
public final class ReceptionTable {
    private static final String HEADING =
            "time,timestamp,feeder,icao24,rawmsg,latitude,longitude,altitude_ft,callsign\n";

    private final OutputStream out;
    private final CsvRow row = new CsvRow();

    // Rows of one second share these texts, up to the decimal point.
    private long second = Long.MIN_VALUE;
    private byte[] isoSecond = new byte[0];
    private byte[] unixSecond = new byte[0];

    private ReceptionTable(OutputStream out) {
        this.out = out;
    }

    public static Export of(OutputStream out, Selection selection) throws IOException {
        out.write(HEADING.getBytes(UTF_8));
        ReceptionTable table = new ReceptionTable(out);
        return Sightings.of(selection, batch -> {
            byte[] feeder = CsvRow.cell(selection.labelOf(batch.batch().key())).getBytes(UTF_8);
            return (heard, millis, seen) -> table.write(feeder, heard, millis, seen);
        });
    }

    private void write(byte[] feeder, Reception heard, long millis, @Nullable Sighting seen) throws IOException {
        putTimes(millis);
        row.put(',').put(feeder).put(',');
        if (seen != null) {
            ((seen.address() & AircraftAddress.NOT_ICAO) == 0 ? row : row.put('~')).putHex(seen.address(), 6);
        }
        row.put(',');
        for (int i = 0; i < heard.length(); i++) {
            row.putHex(heard.at(i), 2);
        }
        row.put(',');
        Coordinates position = seen == null ? null : seen.position();
        if (position != null) {
            row.putDegrees(position.lat()).put(',').putDegrees(position.lon()).put(',');
        } else {
            row.put(',').put(',');
        }
        if (seen != null && seen.pressureFeet() != MessageFields.NO_ALTITUDE) {
            row.putWhole(seen.pressureFeet());
        }
        row.put(',');
        if (seen != null && !seen.callsign().isEmpty()) {
            row.put(CsvRow.cell(seen.callsign()).getBytes(UTF_8));
        }
        row.writeTo(out);
    }

    private void putTimes(long millis) {
        if (Math.floorDiv(millis, SECOND) != second) {
            second = Math.floorDiv(millis, SECOND);
            isoSecond = Format.time(millis).replace('Z', '.').getBytes(UTF_8);
            unixSecond = (second + ".").getBytes(UTF_8);
        }
        int fraction = (int) (millis - second * SECOND);
        row.put(isoSecond).putDigits(fraction, 3).put('Z').put(',');
        if (millis >= 0) {
            row.put(unixSecond).putDigits(fraction, 3);
        } else {
            row.put(BigDecimal.valueOf(millis, 3).toPlainString().getBytes(UTF_8));
        }
    }
}

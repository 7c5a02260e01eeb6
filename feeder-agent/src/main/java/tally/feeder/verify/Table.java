package tally.feeder.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.MessageFields;
import tally.feeder.beast.PositionDecoder;
import tally.feeder.beast.Reception;
import tally.feeder.limit.BoundedMap;
import tally.feeder.problem.Format;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/** Writes a row of comma-separated values for each reception. */
public final class Table {
    private static final String HEADING =
            "time,timestamp,feeder,icao24,rawmsg,latitude,longitude,altitude_ft,callsign\n";
    private static final HexFormat HEX = HexFormat.of();
    /** A position on the ground is found from the antenna's, which has to be well within half a zone of it. */
    private static final long MAX_PRECISION_METRES = 20_000;

    private static final int MAX_FEEDERS = 512;

    /** Each feeder's positions come from its own receptions alone, so that none can move another's. */
    private record Feeder(String cell, PositionDecoder positions) {}

    private final OutputStream out;
    private final Selection selection;
    private final Map<PublicKey, Feeder> feeders = new BoundedMap<>(MAX_FEEDERS);
    private final StringBuilder row = new StringBuilder();
    private long second = Long.MIN_VALUE;
    private String secondText = "";

    private Table(OutputStream out, Selection selection) {
        this.out = out;
        this.selection = selection;
    }

    public static Output of(OutputStream out, Selection selection) throws IOException {
        out.write(HEADING.getBytes(UTF_8));
        return new InOrderOfTime(new Table(out, selection)::write);
    }

    /** A spreadsheet would take a cell that begins like a formula for one. A key can, too. */
    private static String cell(String text) {
        String plain = "=+-@".indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
        return plain.contains(",") || plain.contains("\"") || plain.contains(";")
                ? '"' + plain.replace("\"", "\"\"") + '"'
                : plain;
    }

    private void write(ArchivedBatch from, Reception heard, long millis) throws IOException {
        Feeder feeder = feeders.computeIfAbsent(
                from.batch().key(),
                key -> new Feeder(
                        cell(Format.printable(Objects.toString(selection.nameOf(key), key.toString()))),
                        new PositionDecoder()));
        if (Math.floorDiv(millis, SECOND) != second) {
            second = Math.floorDiv(millis, SECOND);
            secondText = Format.time(millis).replace("Z", ".");
        }
        row.setLength(0);
        row.append(secondText)
                .append(SECOND + Math.floorMod(millis, SECOND))
                .deleteCharAt(secondText.length())
                .append("Z,");
        appendDecimal(millis, 3).append(',').append(feeder.cell()).append(',');
        int address = Selection.addressOf(heard);
        row.append(address < 0 ? "" : HEX.toHexDigits(address, 6)).append(',');
        HEX.formatHex(row, heard.bytes(), heard.offset(), heard.offset() + heard.length())
                .append(',');
        if (address < 0) {
            row.append(",,,");
        } else {
            appendDecoded(feeder.positions().add(heard, millis, antenna(from.place())), heard);
        }
        out.write(row.append('\n').toString().getBytes(UTF_8));
    }

    private void appendDecoded(@Nullable Coordinates position, Reception heard) {
        if (position != null) {
            appendDecimal(Math.round(position.lat() * 1e5), 5).append(',');
            appendDecimal(Math.round(position.lon() * 1e5), 5);
        }
        row.append(position == null ? ",," : ",");
        MessageFields.altitudeFeet(heard).ifPresent(row::append);
        row.append(',').append(MessageFields.callsign(heard));
    }

    private StringBuilder appendDecimal(long units, int decimals) {
        return row.append(BigDecimal.valueOf(units, decimals).toPlainString());
    }

    private static @Nullable Coordinates antenna(@Nullable Place place) {
        return place == null || place.precisionMetres() > MAX_PRECISION_METRES ? null : place.coordinates();
    }
}

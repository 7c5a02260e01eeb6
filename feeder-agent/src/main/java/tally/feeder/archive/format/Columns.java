package tally.feeder.archive.format;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;

/**
 * A block's columns, and the one Deflate stream that holds them. Each column is compressed with a code table of its
 * own.
 */
final class Columns {
    /** The columns, in their order in the stream. docs/archive-format.md says what each holds. */
    enum Name {
        RECORDS,
        VERBATIM,
        KINDS,
        COUNTER_LOW,
        COUNTER_MIDDLE,
        COUNTER_HIGH,
        SIGNALS,
        AIRCRAFT,
        HEADS,
        RADAR_CODES,
        POSITIONS,
        MASKS,
        CHANGES,
        OTHER_SIGNALS,
        OTHER_SHAPES,
        OTHER_DATA
    }

    private static final int COUNT = Name.values().length;
    /** The columns never take over twice the bytes of the records in them, so this limit leaves room. */
    private static final int MAX_BYTES = 3 * BlockHead.MAX_RECORD_BYTES;

    private final Column[] all = new Column[COUNT];

    Columns() {
        Arrays.setAll(all, index -> new Column());
    }

    Column get(Name name) {
        return all[name.ordinal()];
    }

    byte[] deflate() {
        ByteBuffer lengths = ByteBuffer.allocate(COUNT * Integer.BYTES);
        Arrays.stream(all).forEach(column -> lengths.putInt(column.size()));
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater, 8192, true)) {
            out.write(lengths.array());
            for (Column column : all) {
                if (column.size() > 0) {
                    // A flush ends Deflate's own block, and with it its code table.
                    out.flush();
                    out.write(column.array(), 0, column.size());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return packed.toByteArray();
    }

    static Columns inflate(byte[] packed) throws ProtocolException {
        Inflater inflater = new Inflater(true);
        try {
            inflater.setInput(packed);
            ByteBuffer lengths = ByteBuffer.wrap(inflate(inflater, COUNT * Integer.BYTES));
            Columns columns = new Columns();
            long left = MAX_BYTES;
            for (int i = 0; i < COUNT; i++) {
                long length = Integer.toUnsignedLong(lengths.getInt());
                left -= length;
                if (left < 0) {
                    throw new ProtocolException("a packed block that is too large");
                }
                columns.all[i] = new Column(inflate(inflater, (int) length), 0, (int) length);
            }
            return columns;
        } catch (DataFormatException e) {
            throw new ProtocolException("a packed block that does not unpack");
        } finally {
            inflater.end();
        }
    }

    private static byte[] inflate(Inflater inflater, int length) throws DataFormatException {
        byte[] bytes = new byte[length];
        if (length > 0 && inflater.inflate(bytes) != length) {
            throw new DataFormatException();
        }
        return bytes;
    }
}

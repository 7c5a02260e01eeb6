package tally.feeder.archive.query;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Builds a row of comma-separated values as bytes. A table has millions of rows, and making strings of their numbers
 * would take most of its time.
 */
final class CsvRow {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);

    private byte[] bytes = new byte[256];
    private int size;

    /**
     * Returns the text as a cell. A spreadsheet would take one that begins like a formula for a formula, and a key can
     * begin so too.
     */
    static String cell(String text) {
        String plain = !text.isEmpty() && "=+-@".indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
        return plain.contains(",") || plain.contains("\"") || plain.contains(";")
                ? '"' + plain.replace("\"", "\"\"") + '"'
                : plain;
    }

    CsvRow put(char ascii) {
        makeRoom(1);
        bytes[size++] = (byte) ascii;
        return this;
    }

    CsvRow put(byte[] text) {
        makeRoom(text.length);
        System.arraycopy(text, 0, bytes, size, text.length);
        size += text.length;
        return this;
    }

    CsvRow putHex(int value, int digits) {
        makeRoom(digits);
        for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
            bytes[size++] = DIGITS[value >> shift & 0xF];
        }
        return this;
    }

    /** Writes the last decimal digits of a number that is not negative, with leading zeros. */
    CsvRow putDigits(int value, int digits) {
        makeRoom(digits);
        int rest = value;
        for (int at = size + digits - 1; at >= size; at--) {
            bytes[at] = DIGITS[rest % 10];
            rest /= 10;
        }
        size += digits;
        return this;
    }

    CsvRow putWhole(int value) {
        int digits = 1;
        for (int rest = value / 10; rest != 0; rest /= 10) {
            digits++;
        }
        return (value < 0 ? put('-') : this).putDigits(Math.abs(value), digits);
    }

    /** Writes an angle with five decimals, which is about a metre. */
    CsvRow putDegrees(double degrees) {
        int units = (int) Math.round(degrees * 100_000);
        return (units < 0 ? put('-') : this)
                .putWhole(Math.abs(units) / 100_000)
                .put('.')
                .putDigits(Math.abs(units), 5);
    }

    /** Ends the row, writes it, and begins the next. */
    void writeTo(OutputStream out) throws IOException {
        put('\n');
        out.write(bytes, 0, size);
        size = 0;
    }

    private void makeRoom(int length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + length));
        }
    }
}

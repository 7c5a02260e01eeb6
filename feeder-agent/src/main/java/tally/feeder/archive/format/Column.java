package tally.feeder.archive.format;

import java.net.ProtocolException;
import java.util.Arrays;

/** One field of a block's records, end to end. It is either written or read. */
final class Column {
    private byte[] bytes;
    private int at;
    private int end;

    Column() {
        bytes = new byte[256];
    }

    Column(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        at = from;
        end = to;
    }

    byte[] array() {
        return bytes;
    }

    /** Returns the number of bytes that have been written to the column. */
    int size() {
        return end;
    }

    void put(int value) {
        makeRoom(1);
        bytes[end++] = (byte) value;
    }

    void put(byte[] from, int offset, int length) {
        makeRoom(length);
        System.arraycopy(from, offset, bytes, end, length);
        end += length;
    }

    /** Writes a number with seven bits in each byte, the lowest bits first. */
    void putNumber(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            put((int) rest | 0x80);
        }
        put((int) rest);
    }

    /** Writes 0, -1, 1, -2 and so on as the numbers 0, 1, 2, 3. */
    void putSigned(long value) {
        putNumber(value << 1 ^ value >> 63);
    }

    int get() throws ProtocolException {
        return bytes[take(1)] & 0xFF;
    }

    /** Passes over this many bytes, and returns where they start in {@link #array()}. */
    int take(long length) throws ProtocolException {
        if (length < 0 || length > end - at) {
            throw new ProtocolException("a packed block that does not hold what it says");
        }
        at += (int) length;
        return at - (int) length;
    }

    byte[] getBytes(long length) throws ProtocolException {
        int from = take(length);
        return Arrays.copyOfRange(bytes, from, at);
    }

    long getNumber() throws ProtocolException {
        long value = 0;
        int next = 0x80;
        for (int shift = 0; next >= 0x80; shift += 7) {
            next = get();
            value |= (long) (next & 0x7F) << shift;
        }
        return value;
    }

    long getSigned() throws ProtocolException {
        long number = getNumber();
        return number >>> 1 ^ -(number & 1);
    }

    boolean hasMore() {
        return at < end;
    }

    private void makeRoom(int length) {
        if (end + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (end + length));
        }
    }
}

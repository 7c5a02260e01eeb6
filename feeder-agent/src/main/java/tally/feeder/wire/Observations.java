package tally.feeder.wire;

import java.util.Arrays;
import tally.feeder.beast.Reception;

/** Receptions end to end, as they lie in a batch. */
public final class Observations {
    /** One batch has room for this many bytes of observations. */
    public static final int MAX_BATCH_BYTES = Wire.MAX_BATCH_BYTES - Wire.BATCH_OVERHEAD;

    private byte[] bytes = new byte[MAX_BATCH_BYTES];
    private int size;
    private int count;

    /** Returns the bytes that a reception takes. */
    public static int sizeOf(Reception heard) {
        return Wire.OBSERVATION_HEAD_BYTES + heard.length();
    }

    public int size() {
        return size;
    }

    public int count() {
        return count;
    }

    public void ensureCapacity(int capacity) {
        bytes = bytes.length < capacity ? Arrays.copyOf(bytes, capacity) : bytes;
    }

    public void add(Reception heard) {
        size = write(heard, bytes, size);
        count++;
    }

    /** Points the view at the observation that starts at this byte, and returns where the next one does. */
    public int read(int at, Reception into) {
        return read(bytes, at, into);
    }

    public void clear() {
        size = 0;
        count = 0;
    }

    void copyTo(byte[] target, int at) {
        System.arraycopy(bytes, 0, target, at, size);
    }

    /** Writes an observation at this byte, and returns where the next one starts. */
    public static int write(Reception heard, byte[] into, int at) {
        long counter = heard.counter();
        into[at] = heard.format();
        for (int i = 1; i <= 6; i++) {
            into[at + i] = (byte) (counter >> (48 - 8 * i));
        }
        into[at + 7] = (byte) heard.signal();
        into[at + 8] = (byte) (heard.length() >> 8);
        into[at + 9] = (byte) heard.length();
        System.arraycopy(heard.bytes(), heard.offset(), into, at + Wire.OBSERVATION_HEAD_BYTES, heard.length());
        return at + sizeOf(heard);
    }

    /** Returns where an observation that is in view starts. */
    public static int startOf(Reception heard) {
        return heard.offset() - Wire.OBSERVATION_HEAD_BYTES;
    }

    public static int read(byte[] from, int at, Reception into) {
        long counter = 0;
        for (int i = 1; i <= 6; i++) {
            counter = counter << 8 | (from[at + i] & 0xFF);
        }
        into.set(from[at], counter, from[at + 7] & 0xFF, from, at + Wire.OBSERVATION_HEAD_BYTES, dataLength(from, at));
        return at + sizeOf(into);
    }

    static int dataLength(byte[] from, int at) {
        return (from[at + 8] & 0xFF) << 8 | (from[at + 9] & 0xFF);
    }
}

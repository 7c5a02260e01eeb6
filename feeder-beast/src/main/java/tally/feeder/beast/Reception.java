package tally.feeder.beast;

/**
 * One message that an antenna heard. It is a view that its producer reuses: whoever is handed one must copy what it
 * wants to keep, and must not write to {@link #bytes()}.
 */
public final class Reception {
    public static final byte MODE_AC = '1';
    public static final byte MODE_S_SHORT = '2';
    public static final byte MODE_S_LONG = '3';
    public static final byte UAT_DOWNLINK = 'D';
    public static final byte UAT_UPLINK = 'U';

    public static final long COUNTER_MASK = (1L << 48) - 1;

    /** The counter of a UAT line without a time, which the host's clock has to supply. */
    public static final long NO_TIME = -1;

    private byte format;
    private long counter;
    private int signal;
    private byte[] bytes = new byte[0];
    private int offset;
    private int length;

    public void set(byte format, long counter, int signal, byte[] bytes, int offset, int length) {
        this.format = format;
        this.counter = counter;
        this.signal = signal;
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
    }

    public void setCounter(long counter) {
        this.counter = counter;
    }

    public byte format() {
        return format;
    }

    public long counter() {
        return counter;
    }

    public int signal() {
        return signal;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public boolean isUat() {
        return format == UAT_DOWNLINK || format == UAT_UPLINK;
    }

    /** Returns one byte of the data, unsigned. */
    public int at(int index) {
        return bytes[offset + index] & 0xFF;
    }

    /** Returns the downlink format of a Mode S message. */
    public int downlinkFormat() {
        return at(0) >> 3;
    }

    /** Returns whether the format is one of the five above and the data has that format's length. */
    public boolean isWellFormed() {
        return switch (format) {
            case UAT_DOWNLINK -> length == 18 || length == 34;
            case UAT_UPLINK -> length == 432;
            default -> format != 0 && format == modeFormat(length);
        };
    }

    /** Returns the 1090 MHz format with this many bytes of data, or 0. */
    static byte modeFormat(int length) {
        return switch (length) {
            case 2 -> MODE_AC;
            case 7 -> MODE_S_SHORT;
            case 14 -> MODE_S_LONG;
            default -> 0;
        };
    }
}

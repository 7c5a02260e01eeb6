package tally.feeder.archive.format;

import java.util.Arrays;

/** What each aircraft has last sent within one block. The next message is stored as its difference from that. */
final class LastMessages {
    static final int MAX_AIRCRAFT = 4096;
    /**
     * These downlink formats are taken apart. A format's index here is its number in a kind, and 17 stands for 18 too.
     */
    private static final int[] FORMATS = {0, 4, 5, 11, 16, 17, 20, 21};

    static final int ALL_CALL = 3;
    static final int SQUITTER = 5;
    static final int FIRST_LONG = 4;
    /** A long reply begins as a short one does, so the two share their last head. */
    private static final int[] HEAD_OF = {0, 1, 2, 3, 0, 4, 1, 2};

    private static final int HEADS = 5;
    static final int SLOTS = 8;

    // A kind is a byte: the format's number, whether the head is the same, a slot, and whether the body is the same.
    static final int FORMAT_SHIFT = 5;
    static final int SAME_HEAD = 0x10;
    static final int SLOT_SHIFT = 1;
    static final int SAME_BODY = 0x01;
    /** A short reply has no body, so this kind is free for whatever is not taken apart. */
    static final int OTHER = 0x02;
    /** Slots 0 and 1 of a squitter are its even and its odd position, whose last 34 bits are two coordinates. */
    static final int POSITION_SLOTS = 2;

    static final int COORDINATE_BITS = 17;
    static final int BODY_BYTES = 7;

    private int[] addresses = new int[0];
    private int[] signals = new int[0];
    private int[] heads = new int[0];
    private long[] bodies = new long[0];
    private int count;

    /** Returns the number of a downlink format, or -1 for a format that is not taken apart. */
    static int numberOf(int downlinkFormat) {
        return Math.max(-1, Arrays.binarySearch(FORMATS, downlinkFormat == 18 ? 17 : downlinkFormat));
    }

    static int downlinkFormat(int number) {
        return FORMATS[number];
    }

    static boolean isInTheClear(int number) {
        return number == ALL_CALL || number == SQUITTER;
    }

    int count() {
        return count;
    }

    int add(int address) {
        if (count == addresses.length) {
            int capacity = 2 * count + 64;
            addresses = Arrays.copyOf(addresses, capacity);
            signals = Arrays.copyOf(signals, capacity);
            heads = Arrays.copyOf(heads, capacity * HEADS);
            bodies = Arrays.copyOf(bodies, capacity * 2 * SLOTS);
        }
        addresses[count] = address;
        return count++;
    }

    int address(int aircraft) {
        return addresses[aircraft];
    }

    int signal(int aircraft) {
        return signals[aircraft];
    }

    void setSignal(int aircraft, int signal) {
        signals[aircraft] = signal;
    }

    int head(int aircraft, int number) {
        return heads[aircraft * HEADS + HEAD_OF[number]];
    }

    void setHead(int aircraft, int number, int head) {
        heads[aircraft * HEADS + HEAD_OF[number]] = head;
    }

    long body(int aircraft, int number, int slot) {
        return bodies[index(aircraft, number, slot)];
    }

    void setBody(int aircraft, int number, int slot, long body) {
        bodies[index(aircraft, number, slot)] = body;
    }

    private static int index(int aircraft, int number, int slot) {
        return (2 * aircraft + (number == SQUITTER ? 0 : 1)) * SLOTS + slot;
    }
}

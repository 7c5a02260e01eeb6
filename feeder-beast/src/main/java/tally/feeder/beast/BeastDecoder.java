package tally.feeder.beast;

/**
 * Takes BEAST frames out of a stream and hands every other byte to the line decoder.
 *
 * <p>BEAST has no checksum, and random bytes look like a frame once in 22 KB. So after more than a little rubbish no
 * frame is believed until three stand back to back; then all three are passed on.
 */
final class BeastDecoder {
    static final byte ESCAPE = 0x1a;
    static final byte RECEIVER_ID = (byte) 0xe3;

    private static final byte RADARCAPE_STATUS = '4';
    private static final int DATA_AT = 7;
    private static final int MAX_BODY_BYTES = 21;

    /** Room for two torn frames. */
    private static final int MAX_STRAY_BYTES = 64;

    /** Above the longest frame that is passed over: a dump978 uplink line. */
    private static final int MAX_SKIPPED_BYTES = 1400;

    private static final int CONVINCING_RUN = 3;

    private final StreamListener listener;
    private final LineDecoder lines;
    private final Reception heard = new Reception();
    private final byte[] body = new byte[MAX_BODY_BYTES];
    private final byte[][] heldBodies = new byte[CONVINCING_RUN][MAX_BODY_BYTES];
    private final byte[] heldTypes = new byte[CONVINCING_RUN];

    private boolean escaped;
    private byte type;
    private int wanted;
    private int filled;
    private int skippable;
    private int unescaped;
    private int strayBytes;
    private boolean trusted;
    private int held;

    BeastDecoder(StreamListener listener, LineDecoder lines, boolean fromStart) {
        this.listener = listener;
        this.lines = lines;
        this.trusted = fromStart;
    }

    void decode(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (escaped) {
                afterEscape(bytes[at++]);
            } else if (unescaped > 0) {
                unescaped--;
                at++;
            } else if (bytes[at] == ESCAPE) {
                escaped = true;
                at++;
            } else if (wanted > 0) {
                at = fill(bytes, at, to);
            } else {
                at = passOver(bytes, at, to);
            }
        }
    }

    void end() {
        tear();
        dropHeld();
        lines.end();
    }

    private void afterEscape(byte next) {
        escaped = false;
        if (next != ESCAPE) {
            begin(next);
        } else if (wanted > 0) {
            body[filled++] = ESCAPE;
            finishIfWhole();
        } else if (skippable == 0) {
            stray(2);
        }
    }

    private void begin(byte next) {
        tear();
        lines.abandon();
        type = next;
        skippable = 0;
        switch (next) {
            case Reception.MODE_AC -> wanted = DATA_AT + 2;
            case Reception.MODE_S_SHORT -> wanted = DATA_AT + 7;
            case Reception.MODE_S_LONG, RADARCAPE_STATUS -> wanted = MAX_BODY_BYTES;
            case RECEIVER_ID -> wanted = 8;
            default -> beginOther(next);
        }
    }

    private void beginOther(byte next) {
        listener.leftOut(LeftOut.OTHER_FRAMES);
        switch (next) {
            case '5', 'H', 'P', 'W', (byte) 0xe4, (byte) 0xeb, (byte) 0xec -> skippable = MAX_SKIPPED_BYTES;
            case (byte) 0xe8 -> unescaped = 8;
            default -> stray(2);
        }
    }

    private int fill(byte[] bytes, int from, int to) {
        int count = Math.min(wanted - filled, to - from);
        int taken = 0;
        while (taken < count && bytes[from + taken] != ESCAPE) {
            taken++;
        }
        System.arraycopy(bytes, from, body, filled, taken);
        filled += taken;
        finishIfWhole();
        return from + taken;
    }

    private int passOver(byte[] bytes, int from, int to) {
        int end = from;
        while (end < to && bytes[end] != ESCAPE) {
            end++;
        }
        int skipped = Math.min(skippable, end - from);
        skippable -= skipped;
        if (from + skipped < end) {
            stray(end - from - skipped);
            lines.decode(bytes, from + skipped, end);
        }
        return end;
    }

    private void finishIfWhole() {
        if (filled < wanted) {
            return;
        }
        wanted = 0;
        filled = 0;
        if (trusted) {
            strayBytes = 0;
            report(type, body);
        } else {
            hold();
        }
    }

    private void hold() {
        System.arraycopy(body, 0, heldBodies[held], 0, MAX_BODY_BYTES);
        heldTypes[held++] = type;
        if (held == CONVINCING_RUN) {
            trusted = true;
            strayBytes = 0;
            held = 0;
            for (int i = 0; i < CONVINCING_RUN; i++) {
                report(heldTypes[i], heldBodies[i]);
            }
        }
    }

    private void report(byte frameType, byte[] frame) {
        switch (frameType) {
            case RECEIVER_ID -> listener.receiverId(number(frame, 8));
            case RADARCAPE_STATUS -> {
                listener.leftOut(LeftOut.STATUS_FRAMES);
                listener.radarcapeStatus(RadarcapeTime.of(frame[DATA_AT], frame[DATA_AT + 2]));
            }
            default -> {
                int length = frameType == Reception.MODE_S_LONG ? 14 : frameType == Reception.MODE_S_SHORT ? 7 : 2;
                heard.set(frameType, number(frame, 6), frame[6] & 0xFF, frame, DATA_AT, length);
                LeftOut.passOn(heard, StreamFormat.BEAST, listener);
            }
        }
    }

    private void tear() {
        if (wanted > 0) {
            listener.leftOut(LeftOut.TORN_FRAMES);
            stray(2 + filled);
            wanted = 0;
            filled = 0;
        }
    }

    private void stray(int count) {
        dropHeld();
        if (trusted) {
            strayBytes += count;
            trusted = strayBytes <= MAX_STRAY_BYTES;
        }
    }

    private void dropHeld() {
        for (; held > 0; held--) {
            listener.leftOut(LeftOut.TORN_FRAMES);
        }
    }

    private static long number(byte[] bytes, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return value;
    }
}

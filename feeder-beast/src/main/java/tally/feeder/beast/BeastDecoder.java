package tally.feeder.beast;

/**
 * Takes BEAST frames out of a stream and hands every other byte to the line decoder.
 *
 * <p>BEAST has no checksum, so a frame counts as whole only once the start of the next stands right behind it. Random
 * bytes can still look like one, so after more than a little rubbish no frame is believed until three stand back to
 * back; then all three are passed on.
 */
final class BeastDecoder {
    static final byte ESCAPE = 0x1a;
    static final byte RECEIVER_ID = (byte) 0xe3;

    private static final byte RADARCAPE_STATUS = '4';
    private static final byte HULC = 'H';
    private static final byte ADSBEE_UAT = (byte) 0xec;
    private static final int HULC_STATUS_BYTES = 24;
    private static final int DATA_AT = 7;
    /** The longest body is an ADSBee's uplink. */
    private static final int MAX_BODY_BYTES = 1 + DATA_AT + 552;
    /** Nothing further into a body is ever read. */
    private static final int MAX_READ_BYTES = DATA_AT + 14;
    /** This leaves room for two torn frames. */
    private static final int MAX_STRAY_BYTES = 64;
    /** This is above the longest frame that is passed over, which is a dump978 uplink line. */
    private static final int MAX_SKIPPED_BYTES = 1400;

    private static final int CONVINCING_RUN = 3;

    private final StreamListener listener;
    private final LineDecoder lines;
    private final Reception heard = new Reception();
    private final byte[] body = new byte[MAX_BODY_BYTES];
    private final byte[][] heldBodies = new byte[CONVINCING_RUN][MAX_READ_BYTES];
    private final byte[] heldTypes = new byte[CONVINCING_RUN];

    private boolean escaped;
    private byte type;
    /** The body's length, or 0 outside a frame. A full frame stays here until it is known what follows it. */
    private int wanted;

    private int filled;
    private int skippable;
    private int unescaped;
    private int strayBytes;
    private boolean trusted;
    private boolean binary;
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
                byte next = bytes[at++];
                // What follows a full frame confirms it, and the frames after that may be plain ones.
                if (next != ESCAPE && at - 2 >= from && wanted > 0 && filled == wanted) {
                    flush();
                    escaped = false;
                    at -= 2;
                } else {
                    afterEscape(next);
                }
            } else if (unescaped > 0) {
                unescaped--;
                at++;
            } else if (bytes[at] == ESCAPE) {
                int next = wanted == 0 && trusted ? takePlainFrames(bytes, at, to) : at;
                escaped = true;
                at = next + 1;
            } else if (filled < wanted) {
                at = fill(bytes, at, to);
            } else {
                tear();
                at = passOver(bytes, at, to);
            }
        }
    }

    /** Passes on a full frame that nothing has followed yet. */
    void flush() {
        if (wanted > 0 && filled == wanted) {
            wanted = 0;
            filled = 0;
            if (trusted) {
                strayBytes = 0;
                report(type, body);
            } else {
                hold();
            }
        }
    }

    void end() {
        flush();
        tear();
        dropHeld();
        lines.end();
    }

    /**
     * Reads the common case without copying: Mode S frames without a doubled byte, each with the start of the next
     * behind it. Returns where the first other frame starts.
     */
    private int takePlainFrames(byte[] bytes, int from, int to) {
        int at = from;
        while (to - at >= 2 + MAX_READ_BYTES + 2) {
            byte frameType = bytes[at + 1];
            int end = at + 2 + DATA_AT + (frameType == Reception.MODE_S_LONG ? 14 : 7);
            int next = at + 2;
            while (next < end && bytes[next] != ESCAPE) {
                next++;
            }
            if ((frameType != Reception.MODE_S_LONG && frameType != Reception.MODE_S_SHORT)
                    || next < end
                    || bytes[end] != ESCAPE
                    || bytes[end + 1] == ESCAPE) {
                break;
            }
            lines.abandon();
            skippable = 0;
            strayBytes = 0;
            reportReception(frameType, bytes, at + 2);
            at = end;
        }
        return at;
    }

    private void afterEscape(byte next) {
        escaped = false;
        if (next != ESCAPE) {
            begin(next);
        } else if (filled < wanted) {
            body[filled++] = ESCAPE;
            readLength();
        } else if (skippable == 0) {
            tear();
            stray(2);
        }
    }

    private void begin(byte next) {
        flush();
        tear();
        lines.abandon();
        type = next;
        skippable = 0;
        switch (next) {
            case Reception.MODE_AC -> wanted = DATA_AT + 2;
            case Reception.MODE_S_SHORT -> wanted = DATA_AT + 7;
            case Reception.MODE_S_LONG, RADARCAPE_STATUS -> wanted = DATA_AT + 14;
            case RECEIVER_ID -> wanted = 8;
            case HULC, ADSBEE_UAT -> wanted = 2;
            default -> beginOther(next);
        }
    }

    private void beginOther(byte next) {
        listener.leftOut(LeftOut.OTHER_FRAMES);
        switch (next) {
            case '5', 'P', 'W', (byte) 0xe4, (byte) 0xeb -> skippable = MAX_SKIPPED_BYTES;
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
        readLength();
        return from + taken;
    }

    /** A HULC's and an ADSBee's frames state their length in their first two bytes. */
    private void readLength() {
        if (wanted == 2 && filled == 2) {
            wanted = type == HULC
                    ? 2 + (body[1] & 0xFF)
                    : 1 + DATA_AT + (body[0] == 's' ? 30 : body[0] == 'l' ? 48 : 552);
        }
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
            binary &= !lines.decode(bytes, from + skipped, end);
        }
        return end;
    }

    private void hold() {
        System.arraycopy(body, 0, heldBodies[held], 0, MAX_READ_BYTES);
        heldTypes[held++] = type;
        // A HULC's status frame is believed alone. Its five fixed bytes are proof enough, and under an empty sky a HULC
        // sends nothing else.
        if (held == CONVINCING_RUN || isHulcStatus(type, body)) {
            trusted = true;
            strayBytes = 0;
            for (int i = 0; i < held; i++) {
                report(heldTypes[i], heldBodies[i]);
            }
            held = 0;
        }
    }

    private void report(byte frameType, byte[] frame) {
        binary = true;
        if (frameType >= Reception.MODE_AC && frameType <= Reception.MODE_S_LONG) {
            reportReception(frameType, frame, 0);
        } else {
            reportOther(frameType, frame);
        }
    }

    private void reportReception(byte frameType, byte[] bytes, int at) {
        binary = true;
        int length = frameType == Reception.MODE_S_LONG ? 14 : frameType == Reception.MODE_S_SHORT ? 7 : 2;
        heard.set(frameType, number(bytes, at, 6), bytes[at + 6] & 0xFF, bytes, at + DATA_AT, length);
        LeftOut.passOn(heard, StreamFormat.BEAST, listener);
    }

    private void reportOther(byte frameType, byte[] frame) {
        if (frameType == RECEIVER_ID) {
            listener.receiverId(number(frame, 0, 8));
        } else if (frameType == RADARCAPE_STATUS || isHulcStatus(frameType, frame)) {
            listener.leftOut(LeftOut.STATUS_FRAMES);
            listener.counterStatus(
                    frameType == HULC
                            ? CounterStatus.ofHulc(frame[6])
                            : CounterStatus.ofRadarcape(frame[DATA_AT], frame[DATA_AT + 2]));
        } else {
            listener.leftOut(LeftOut.OTHER_FRAMES);
            listener.deviceFrame();
        }
    }

    private static boolean isHulcStatus(byte frameType, byte[] frame) {
        return frameType == HULC && frame[0] == 1 && frame[1] == HULC_STATUS_BYTES;
    }

    private void tear() {
        if (wanted > 0) {
            countTorn();
            distrust(2 + filled);
            wanted = 0;
            filled = 0;
        }
    }

    private void stray(int count) {
        if (binary) {
            listener.strayBytes(count);
        }
        distrust(count);
    }

    private void distrust(int bytes) {
        dropHeld();
        if (trusted) {
            strayBytes += bytes;
            trusted = strayBytes <= MAX_STRAY_BYTES;
        }
    }

    private void dropHeld() {
        for (; held > 0; held--) {
            countTorn();
        }
    }

    private void countTorn() {
        listener.leftOut(LeftOut.TORN_FRAMES);
        listener.damage();
    }

    private static long number(byte[] bytes, int at, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << 8 | (bytes[at + i] & 0xFF);
        }
        return value;
    }
}

package tally.feeder.beast;

import org.jspecify.annotations.Nullable;

/** Why something that a source sent is not published. The names are part of the status report. */
public enum LeftOut {
    HEARTBEATS,
    MLAT_RESULTS,
    CONVERTED_UAT,
    NO_FORWARD,
    OTHER_SYNTHETIC,
    STATUS_FRAMES,
    OTHER_FRAMES,
    TORN_FRAMES,
    BAD_LINES,
    OVERLONG_LINES,
    /** The stream mixes several receivers. */
    AGGREGATE,
    /** The UAT source carries 1090 MHz traffic, whose counters no epoch would cover. */
    WRONG_BAND,
    /** This counts bytes, whereas all the others count frames or lines. */
    STRAY_BYTES,
    /** So many frames are torn that those which look whole cannot be trusted. */
    DAMAGED_STREAM,
    /** The frame has no counter in a stream that has counters, so it was fed into the decoder from elsewhere. */
    UNTIMED,
    /** The reception waited too long to be read. */
    STALE,
    /** The same connection has delivered the reception before, with the same counter. */
    FEEDBACK_LOOP;

    private static final long MLAT_STAMP = 0xFF004D4C4154L;

    /** Reports a 1090 MHz frame as a reception, unless a decoder made it up. */
    static void passOn(Reception heard, StreamFormat format, StreamListener listener) {
        LeftOut why = screen(heard);
        if (why == null) {
            listener.reception(heard, format);
        } else {
            listener.leftOut(why);
        }
    }

    private static @Nullable LeftOut screen(Reception heard) {
        long counter = heard.counter();
        if (counter == 0) {
            return isBlank(heard) ? HEARTBEATS : null;
        }
        // Only exact values count, because after 270 days a real counter passes through this neighbourhood.
        if (counter < MLAT_STAMP) {
            return null;
        } else if (counter == MLAT_STAMP) {
            return MLAT_RESULTS;
        } else if (counter == MLAT_STAMP + 1) {
            return CONVERTED_UAT;
        } else if (counter == MLAT_STAMP + 12) {
            return NO_FORWARD;
        }
        return counter <= MLAT_STAMP + 10 || counter == Reception.COUNTER_MASK ? OTHER_SYNTHETIC : null;
    }

    private static boolean isBlank(Reception heard) {
        int bits = heard.signal();
        for (int i = 0; i < heard.length(); i++) {
            bits |= heard.bytes()[heard.offset() + i];
        }
        return bits == 0;
    }
}

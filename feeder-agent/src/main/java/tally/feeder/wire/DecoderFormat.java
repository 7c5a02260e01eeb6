package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.beast.UatLine;

/** Receptions as decoders read them: BEAST for 1090 MHz, and dump978's lines for UAT. */
public final class DecoderFormat {
    /** Neither form is three times as long as the batch. */
    public static final int MAX_BATCH_BYTES = 3 * Wire.MAX_BATCH_BYTES;

    private DecoderFormat() {}

    /** An observation that is not well formed is never passed on: it could pose as several frames. */
    public static boolean belongs(Reception heard, boolean uat) {
        return heard.isUat() == uat && heard.isWellFormed();
    }

    /** Writes one reception. {@code wallMillis} is the time that its batch states. */
    public static void write(Reception heard, long wallMillis, ByteBuffer out) {
        if (heard.isUat()) {
            out.put(UatLine.write(heard, wallMillis).getBytes(US_ASCII));
        } else {
            BeastEncoder.reception(heard, out);
        }
    }
}

package tally.feeder.sink;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.beast.UatLine;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.Wire;

/** Turns verified batches back into what decoders read: BEAST for 1090 MHz, and dump978's lines for UAT. */
public final class BatchExport {
    /** Neither form is three times as long as the batch. */
    private final ByteBuffer encoded = ByteBuffer.allocate(3 * Wire.MAX_BATCH_BYTES);

    /** The result is valid until the next call. With {@code withId}, BEAST follows a receiver-id frame. */
    public ByteBuffer encode(VerifiedBatch batch, boolean uat, boolean withId) {
        encoded.clear();
        if (withId && !uat) {
            BeastEncoder.receiverId(batch.key().prefix(), encoded);
        }
        batch.forEach(heard -> {
            if (belongs(heard, uat) && uat) {
                encoded.put(UatLine.write(heard, batch.wallMillis()).getBytes(US_ASCII));
            } else if (belongs(heard, uat)) {
                BeastEncoder.reception(heard, encoded);
            }
        });
        return encoded.flip();
    }

    static long count(VerifiedBatch batch, boolean uat) {
        long[] count = {0};
        batch.forEach(heard -> count[0] += belongs(heard, uat) ? 1 : 0);
        return count[0];
    }

    /** An observation that is not well formed is never served: it could pose as several frames. */
    private static boolean belongs(Reception heard, boolean uat) {
        return heard.isWellFormed() && heard.isUat() == uat;
    }
}

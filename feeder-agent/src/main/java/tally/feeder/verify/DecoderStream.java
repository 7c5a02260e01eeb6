package tally.feeder.verify;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.PublicKey;

/** Writes one band's receptions as a decoder reads them. A receiver-id frame marks each change to another feeder. */
public final class DecoderStream implements Output {
    private final OutputStream out;
    private final boolean uat;
    private final ByteBuffer bytes = ByteBuffer.allocate(DecoderFormat.MAX_BATCH_BYTES);
    private @Nullable PublicKey lastKey;

    public DecoderStream(OutputStream out, boolean uat) {
        this.out = out;
        this.uat = uat;
    }

    /** BEAST of all feeders in the order of time, with the time frames of readsb's own dumps. */
    public static Output replay(OutputStream out) {
        DecoderStream stream = new DecoderStream(out, false);
        long[] stated = {Long.MIN_VALUE};
        return new InOrderOfTime((from, heard, millis) -> {
            if (DecoderFormat.belongs(heard, false)) {
                if (millis != stated[0]) {
                    stated[0] = millis;
                    BeastEncoder.time(millis, stream.bytes);
                }
                stream.put(from, heard);
                stream.flush();
            }
        });
    }

    @Override
    public void accept(ArchivedBatch archived) throws IOException {
        archived.forEachSelected((heard, millis) -> {
            if (DecoderFormat.belongs(heard, uat)) {
                put(archived, heard);
            }
        });
        flush();
    }

    private void put(ArchivedBatch from, Reception heard) {
        PublicKey key = from.batch().key();
        if (!uat && lastKey != null && !lastKey.equals(key)) {
            BeastEncoder.receiverId(key.prefix(), bytes);
        }
        lastKey = key;
        DecoderFormat.write(heard, from.batch().wallMillis(), bytes);
    }

    private void flush() throws IOException {
        out.write(bytes.array(), 0, bytes.position());
        bytes.clear();
    }
}

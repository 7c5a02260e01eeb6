package tally.feeder.archive.query;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.PublicKey;

/** Writes one band's receptions as a decoder reads them. A receiver-id frame marks each change to another feeder. */
public final class DecoderStream implements Export {
    private final OutputStream out;
    private final boolean uat;
    private final Selection selection;
    private final ByteBuffer bytes = ByteBuffer.allocate(DecoderFormat.MAX_BATCH_BYTES);
    private @Nullable PublicKey lastKey;

    public DecoderStream(OutputStream out, Selection selection, boolean uat) {
        this.selection = selection;
        this.out = out;
        this.uat = uat;
    }

    /** Returns an export of all feeders as BEAST in the order of time, with the time frames of readsb's own dumps. */
    public static Export replay(OutputStream out, Selection selection) {
        DecoderStream stream = new DecoderStream(out, selection, false);
        long[] stated = {Long.MIN_VALUE};
        return new InOrderOfTime(selection, from -> (heard, millis) -> {
            if (DecoderFormat.belongs(heard, false)) {
                if (millis != stated[0]) {
                    stated[0] = millis;
                    BeastEncoder.time(millis, stream.bytes);
                    if (stream.changesFeeder(from)) {
                        // readsb reads only one mark before a frame, so a heartbeat stands between the two.
                        BeastEncoder.heartbeat(stream.bytes);
                    }
                }
                stream.markFeeder(from);
                DecoderFormat.write(heard, from.batch().wallMillis(), stream.bytes);
                stream.flush();
            }
        });
    }

    @Override
    public void accept(ArchivedBatch archived) throws IOException {
        archived.forEach(selection, (heard, millis) -> {
            if (DecoderFormat.belongs(heard, uat)) {
                markFeeder(archived);
                DecoderFormat.write(heard, archived.batch().wallMillis(), bytes);
            }
        });
        flush();
    }

    private void markFeeder(ArchivedBatch from) {
        if (changesFeeder(from)) {
            BeastEncoder.receiverId(from.batch().key().prefix(), bytes);
        }
        lastKey = from.batch().key();
    }

    private void flush() throws IOException {
        out.write(bytes.array(), 0, bytes.position());
        bytes.clear();
    }

    private boolean changesFeeder(ArchivedBatch from) {
        return !uat && lastKey != null && !lastKey.equals(from.batch().key());
    }
}

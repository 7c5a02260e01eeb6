package tally.feeder.sink;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.UatLine;
import tally.feeder.host.Host;
import tally.feeder.host.Listener;
import tally.feeder.host.Part;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.Wire;

/** Turns verified batches back into what decoders read: BEAST for 1090 MHz, and dump978's lines for UAT. */
public final class Outputs implements Consumer<VerifiedBatch>, Part {
    /** Decoders give up on a source after two minutes of silence. */
    private static final long HEARTBEAT_MILLIS = 30 * SECOND;

    private final @Nullable OutputPort beast;
    private final @Nullable OutputPort uat;

    /** Neither form is three times as long as the batch. */
    private final ByteBuffer encoded = ByteBuffer.allocate(3 * Wire.MAX_BATCH_BYTES);

    private long heartbeatAt;

    public Outputs(Host host, @Nullable Listener beastPort, @Nullable Listener uatPort) {
        beast = beastPort == null ? null : new OutputPort(host, beastPort);
        uat = uatPort == null ? null : new OutputPort(host, uatPort);
        heartbeatAt = host.now() + HEARTBEAT_MILLIS;
    }

    @Override
    public long poll(long now) {
        long deadline = uat == null ? NEVER : uat.poll(now);
        if (beast == null) {
            return deadline;
        }
        if (now >= heartbeatAt) {
            heartbeatAt = now + HEARTBEAT_MILLIS;
            BeastEncoder.heartbeat(encoded.clear());
            beast.send(encoded.flip());
        }
        return Math.min(Math.min(deadline, heartbeatAt), beast.poll(now));
    }

    /** An observation that is not well formed is never served: it could pose as several frames. */
    @Override
    public void accept(VerifiedBatch batch) {
        if (beast != null && !beast.isEmpty()) {
            BeastEncoder.receiverId(batch.key().prefix(), encoded.clear());
            batch.forEach(heard -> {
                if (heard.isWellFormed() && !heard.isUat()) {
                    BeastEncoder.reception(heard, encoded);
                }
            });
            beast.send(encoded.flip());
        }
        if (uat != null && !uat.isEmpty()) {
            encoded.clear();
            batch.forEach(heard -> {
                if (heard.isWellFormed() && heard.isUat()) {
                    encoded.put(UatLine.write(heard, batch.wallMillis()).getBytes(US_ASCII));
                }
            });
            uat.send(encoded.flip());
        }
    }
}

package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.limit.TokenBucket;
import tally.feeder.net.Connection;
import tally.feeder.net.Phase;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** The feeder's side of one connection to a relay. */
final class Session {
    /** A relay has little to say. This much lets it say it, and holds one that floods to eight wake-ups a second. */
    private static final long READ_PER_SECOND = 16 * 1024;

    private static final long READ_BURST = 256 * 1024;

    /** Bounds one turn while a backlog drains. */
    private static final int MAX_BATCHES_PER_TURN = 8;

    private final Connection connection;
    private final PublicKey ours;
    private final Consumer<List<RelayAddress>> hints;
    private final long ownPerSecond;
    private final TokenBucket pace;
    private Phase phase = Phase.HANDSHAKE;
    private WireRecord.@Nullable Info sentInfo;

    Session(
            Host host,
            Identity identity,
            PublicKey relay,
            Link link,
            long ceiling,
            Consumer<List<RelayAddress>> hints) {
        long now = host.now();
        Channel channel = Channel.initiate(identity, relay, host.random(Wire.KEY_BYTES));
        this.connection = new Connection(link, channel, new TokenBucket(READ_PER_SECOND, READ_BURST, now), now);
        this.ours = identity.publicKey();
        this.hints = hints;
        // A second has its full batches, its last one, and perhaps one cut short by an epoch.
        ownPerSecond = ceiling + Wire.BATCH_OVERHEAD * (ceiling / (Wire.MAX_BATCH_BYTES / 2) + 2);
        pace = new TokenBucket(ownPerSecond, Wire.MAX_PLAINTEXT_BYTES, now);
    }

    Phase phase() {
        return phase;
    }

    long heardAt() {
        return connection.heardAt();
    }

    long bytesSent() {
        return connection.bytesSent();
    }

    long settle(long now) throws IOException {
        return connection.settle(phase, now);
    }

    /** Tells the relay that nothing follows, once all is written. */
    void end(long now) throws IOException {
        if (phase == Phase.OPEN && connection.flush(now)) {
            phase = Phase.CLOSING;
            connection.endOutput();
        }
    }

    void close() {
        connection.close();
    }

    /** Takes in what the relay has sent. */
    void listen(long now) throws IOException {
        connection.read(now);
        try {
            for (WireRecord record = connection.next(now); record != null; record = connection.next(now)) {
                handle(record, now);
            }
        } finally {
            // Also before a failure is reported, which is then not put down to the handshake.
            greet(now);
        }
    }

    private void greet(long now) {
        if (phase == Phase.HANDSHAKE && connection.isHandshaken()) {
            phase = Phase.GREETING;
            connection.send(new WireRecord.Hello(Wire.VERSION, Wire.VERSION, WireRecord.Hello.FEEDER), now);
        }
    }

    /**
     * Sends the receiver info and then batches, as far as the link and the limit allow. Returns when to come back, or
     * NEVER if only a new batch or room on the link would help.
     */
    long publish(WireRecord.Info info, Cursor cursor, Consumer<ByteBuffer> nextBatch, long now) throws IOException {
        for (int sent = 0; phase == Phase.OPEN && connection.flush(now); sent++) {
            cursor.written(now);
            cursor.skipExpired();
            if (!info.equals(sentInfo)) {
                sentInfo = info;
                connection.send(info, now);
            } else if (!cursor.hasNext()) {
                return NEVER;
            } else if (sent < MAX_BATCHES_PER_TURN && pace.tryTake(cursor.nextLength(), now)) {
                connection.sendBatch(cursor.nextLength(), nextBatch, now);
            } else {
                return pace.availableAt(cursor.nextLength());
            }
        }
        return NEVER;
    }

    private void handle(WireRecord record, long now) throws IOException {
        if (record instanceof WireRecord.Welcome welcome && phase == Phase.GREETING) {
            if (welcome.version() != Wire.VERSION) {
                throw ProblemKind.NO_VERSION_1.with().exception();
            }
            phase = Phase.OPEN;
        } else if (record instanceof WireRecord.RateLimit limit) {
            long perSecond = Math.max(1, Math.min(ownPerSecond, limit.bytesPerSecond()));
            pace.change(perSecond, Math.max(Wire.MAX_PLAINTEXT_BYTES, Math.min(2 * ownPerSecond, limit.burst())), now);
        } else if (record instanceof WireRecord.RelayList list) {
            hints.accept(list.relays());
        } else if (record instanceof WireRecord.Redirect redirect) {
            hints.accept(redirect.relays());
            throw new Dismissal(ProblemKind.REDIRECTED.with(), redirect.retryAfterSeconds());
        } else if (record instanceof WireRecord.Goodbye goodbye) {
            throw Dismissal.of(goodbye, ours);
        }
    }
}

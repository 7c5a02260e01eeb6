package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.batch.Budget;
import tally.feeder.limit.Timers;
import tally.feeder.limit.TokenBucket;
import tally.feeder.loop.Host;
import tally.feeder.loop.Link;
import tally.feeder.net.Connection;
import tally.feeder.net.Phase;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** The feeder's side of one connection to a relay: its opening, what the relay says, and what it has acknowledged. */
final class Session {
    /** A relay has little to say. This much lets it say it, and holds one that floods to eight wake-ups a second. */
    private static final long READ_PER_SECOND = 16 * 1024;

    private static final long READ_BURST = 256 * 1024;
    private final Link link;
    private final InetAddress address;
    private final Connection connection;
    private final PublicKey ours;
    private final BiConsumer<InetAddress, List<RelayAddress>> hints;
    private final Acknowledgements acknowledged;
    private final LineMeter meter;
    private Phase phase = Phase.HANDSHAKE;
    private WireRecord.@Nullable RateLimit limit;

    Session(
            Host host,
            Identity identity,
            PublicKey relay,
            Link link,
            InetAddress address,
            Budget budget,
            BiConsumer<InetAddress, List<RelayAddress>> hints) {
        this.link = link;
        this.address = address;
        this.hints = hints;
        long now = host.now();
        Channel channel = Channel.initiate(identity, relay, host.random(Wire.KEY_BYTES));
        connection = new Connection(link, channel, new TokenBucket(READ_PER_SECOND, READ_BURST, now), now);
        ours = identity.publicKey();
        acknowledged = new Acknowledgements(link, now);
        meter = new LineMeter(budget, link, now);
    }

    InetAddress address() {
        return address;
    }

    /** The relay's latest in this session. */
    WireRecord.@Nullable RateLimit limit() {
        return limit;
    }

    Phase phase() {
        return phase;
    }

    long heardAt() {
        return connection.heardAt();
    }

    long bytesSent() {
        return acknowledged.bytes();
    }

    /** When something was last acknowledged, or nothing was outstanding. */
    long acknowledgedAt() {
        return acknowledged.progressAt();
    }

    /** Takes in what the relay has acknowledged and sent. Every turn begins with it. */
    void receive(long now) throws IOException {
        acknowledged.update(connection.bytesWritten(), now);

        connection.read(now);
        try {
            for (WireRecord record = connection.next(now); record != null; record = connection.next(now)) {
                handle(record);
            }
        } finally {
            // This leaves the handshake's phase even if a record then ends the session, so that the key is not blamed
            // for that.
            greet(now);
        }
    }

    /** Writes what is queued, and says whether another message may follow. */
    boolean flush(long now) throws IOException {
        boolean drained = phase == Phase.OPEN && connection.flush(now);
        meter.update(connection, now);
        return drained;
    }

    void send(WireRecord.Info info, long now) {
        connection.send(info, now);
    }

    /** Returns the byte of the stream at which the batch ends. */
    long sendBatch(int length, Consumer<ByteBuffer> body, long now) {
        connection.sendBatch(length, body, now);
        return connection.bytesQueued();
    }

    /** Tells the relay that nothing follows. */
    void endOutput() throws IOException {
        phase = Phase.CLOSING;
        link.endOutput();
    }

    /** Enforces the deadlines, and returns the next. Every turn ends with it. */
    long endTurn(long now) throws IOException {
        long deadline = connection.endTurn(phase, now);
        meter.update(connection, now);
        meter.requireQuietRelay(now);
        long expiresAt = isOutstanding() ? acknowledged.progressAt() + Timers.STALL_TIMEOUT_MILLIS : NEVER;
        if (now >= expiresAt) {
            throw ProblemKind.NOT_ACKNOWLEDGED
                    .with(Format.duration(Timers.STALL_TIMEOUT_MILLIS))
                    .exception();
        }
        return Math.min(deadline, expiresAt);
    }

    /** What is not acknowledged by now must not arrive later, when it is stale and has been counted as missed. */
    void close(long now) {
        meter.update(connection, now);
        if (isOutstanding()) {
            link.reset();
        }
        connection.close();
    }

    boolean isOutstanding() {
        return acknowledged.bytes() < connection.bytesQueued();
    }

    private void greet(long now) {
        if (phase == Phase.HANDSHAKE && connection.isHandshaken()) {
            phase = Phase.GREETING;
            connection.send(new WireRecord.Hello(Wire.VERSION, Wire.VERSION, WireRecord.Hello.FEEDER), now);
        }
    }

    private void handle(WireRecord record) throws IOException {
        if (record instanceof WireRecord.Welcome welcome && phase == Phase.GREETING) {
            if (welcome.version() != Wire.VERSION) {
                throw ProblemKind.NO_VERSION_1.with().exception();
            }
            phase = Phase.OPEN;
        } else if (record instanceof WireRecord.RateLimit given) {
            limit = given;
        } else if (record instanceof WireRecord.RelayList list) {
            hints.accept(address, list.relays());
        } else if (record instanceof WireRecord.Redirect redirect) {
            hints.accept(address, redirect.relays());
            throw new Dismissal(ProblemKind.REDIRECTED.with(), redirect.retryAfterSeconds());
        } else if (record instanceof WireRecord.Goodbye goodbye) {
            throw Dismissal.of(goodbye, ours);
        }
    }
}

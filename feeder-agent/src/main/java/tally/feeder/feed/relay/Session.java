package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Connection;
import tally.feeder.runtime.net.SessionPhase;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** The feeder's side of one connection to a relay: its opening, what the relay says, and what it has acknowledged. */
final class Session {
    /** A relay has little to say. This rate allows that, and holds a relay that floods to eight wake-ups a second. */
    private static final long READ_PER_SECOND = 16 * 1024;

    private static final long READ_BURST = 256 * 1024;
    private final Link link;
    private final InetAddress address;
    private final Connection connection;
    private final PublicKey ours;
    private final BiConsumer<InetAddress, List<RelayAddress>> hints;
    private final Acknowledgements acknowledged;
    private final ConnectionMeter meter;
    private SessionPhase phase = SessionPhase.HANDSHAKE;
    private WireRecord.@Nullable RateLimit limit;

    Session(
            Host host,
            Identity identity,
            PublicKey relay,
            Link link,
            InetAddress address,
            Uplink uplink,
            BiConsumer<InetAddress, List<RelayAddress>> hints) {
        this.link = link;
        this.address = address;
        this.hints = hints;
        long now = host.now();
        Channel channel = Channel.initiate(identity, relay, host.random(Wire.KEY_BYTES));
        connection = new Connection(link, channel, new TokenBucket(READ_PER_SECOND, READ_BURST, now), now);
        ours = identity.publicKey();
        acknowledged = new Acknowledgements(link, now);
        meter = new ConnectionMeter(uplink, link, now);
    }

    InetAddress address() {
        return address;
    }

    /** Returns the relay's latest limit in this session, or null. */
    WireRecord.@Nullable RateLimit limit() {
        return limit;
    }

    SessionPhase phase() {
        return phase;
    }

    long heardAt() {
        return connection.heardAt();
    }

    long bytesSent() {
        return acknowledged.bytes();
    }

    long bytesQueued() {
        return connection.bytesQueued();
    }

    /** Returns when something was last acknowledged, or nothing was outstanding. */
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
            // The handshake's phase ends even if a record then ends the session, so that the failure is not blamed on
            // the key.
            greet(now);
        }
    }

    /** Writes what is queued, and says whether another message may follow. */
    boolean flush(long now) throws IOException {
        boolean drained = phase == SessionPhase.OPEN && connection.flush(now);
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
        phase = SessionPhase.CLOSING;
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
        if (phase == SessionPhase.HANDSHAKE && connection.isHandshaken()) {
            phase = SessionPhase.GREETING;
            connection.send(new WireRecord.Hello(Wire.VERSION, Wire.VERSION, WireRecord.Hello.FEEDER), now);
        }
    }

    private void handle(WireRecord record) throws IOException {
        if (record instanceof WireRecord.Welcome welcome && phase == SessionPhase.GREETING) {
            if (welcome.version() != Wire.VERSION) {
                throw ProblemKind.NO_VERSION_1.with().exception();
            }
            phase = SessionPhase.OPEN;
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

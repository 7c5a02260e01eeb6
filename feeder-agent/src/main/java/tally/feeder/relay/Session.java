package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import tally.feeder.batch.Budget;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.limit.Timers;
import tally.feeder.limit.TokenBucket;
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

/** The feeder's side of one connection to a relay. */
final class Session {
    /** A relay has little to say. This much lets it say it, and holds one that floods to eight wake-ups a second. */
    private static final long READ_PER_SECOND = 16 * 1024;

    private static final long READ_BURST = 256 * 1024;
    /** Bounds one turn while a backlog drains. */
    private static final int MAX_BATCHES_PER_TURN = 8;

    private final Link link;
    private final Connection connection;
    private final PublicKey ours;
    private final Consumer<List<RelayAddress>> hints;
    private final Acknowledgements acknowledged;
    private final Pacer pacer;
    private final LineMeter meter;
    private final Cursor cursor;
    private final Consumer<ByteBuffer> nextBatch;
    private Phase phase = Phase.HANDSHAKE;
    private byte[] sentInfo = new byte[0];

    Session(
            Host host,
            Identity identity,
            PublicKey relay,
            Link link,
            long ceiling,
            Budget budget,
            Cursor cursor,
            Consumer<List<RelayAddress>> hints) {
        this.link = link;
        this.cursor = cursor;
        this.hints = hints;
        long now = host.now();
        Channel channel = Channel.initiate(identity, relay, host.random(Wire.KEY_BYTES));
        connection = new Connection(link, channel, new TokenBucket(READ_PER_SECOND, READ_BURST, now), now);
        ours = identity.publicKey();
        acknowledged = new Acknowledgements(link, now);
        pacer = new Pacer(ceiling, now);
        meter = new LineMeter(budget, link, now);
        nextBatch = cursor::copyNext;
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
    void listen(long now) throws IOException {
        acknowledged.update(connection.bytesWritten(), now);
        cursor.acknowledge(acknowledged.bytes(), now);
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

    /**
     * Sends the receiver info and then batches, as far as the link and the limits allow. Returns when to come back, or
     * NEVER if only a new batch or room on the link would help.
     */
    long publish(WireRecord.Info info, long now) throws IOException {
        for (int sent = 0; phase == Phase.OPEN && connection.flush(now); sent++) {
            meter.update(connection, now);
            if (info.signed() != sentInfo) {
                sentInfo = info.signed();
                connection.send(info, now);
            } else if (!cursor.hasNext()) {
                return NEVER;
            } else if (now < meter.solventAt()) {
                return meter.solventAt();
            } else if (pacer.isBlocked(cursor, acknowledged.bytes(), now)) {
                return nextCheck(now);
            } else if (sent < MAX_BATCHES_PER_TURN && pacer.tryTake(cursor.nextLength(), now)) {
                connection.sendBatch(cursor.nextLength(), nextBatch, now);
                cursor.advance(connection.bytesQueued(), now);
            } else {
                return pacer.availableAt(cursor.nextLength());
            }
        }
        return NEVER;
    }

    /** Tells the relay that nothing follows, once it has acknowledged everything. Returns when to come back. */
    long end(long now) throws IOException {
        if (cursor.hasNext() || phase != Phase.OPEN) {
            return NEVER;
        } else if (isOutstanding()) {
            return now + Timers.MIN_CHECK_MILLIS;
        }
        phase = Phase.CLOSING;
        link.endOutput();
        return NEVER;
    }

    /** Enforces the deadlines, and returns the next. Every turn ends with it. */
    long settle(long now) throws IOException {
        long deadline = connection.settle(phase, now);
        meter.update(connection, now);
        meter.requireQuietRelay(now);
        long stallsAt = isOutstanding() ? acknowledged.progressAt() + Acknowledgements.STALL_TIMEOUT_MILLIS : NEVER;
        if (now >= stallsAt) {
            throw ProblemKind.NOT_ACKNOWLEDGED
                    .with(Format.duration(Acknowledgements.STALL_TIMEOUT_MILLIS))
                    .exception();
        } else if (now - Timers.MAX_IN_FLIGHT_AGE_MILLIS >= cursor.inFlightSealedAt()
                || now - Timers.SEND_TIMEOUT_MILLIS >= cursor.inFlightWrittenAt()) {
            throw ProblemKind.TOO_SLOW.with().exception();
        }
        return Math.min(deadline, stallsAt);
    }

    /** What is not acknowledged by now must not arrive later, when it is stale and has been counted as missed. */
    void close(long now) {
        meter.update(connection, now);
        if (isOutstanding()) {
            link.reset();
        }
        connection.close();
    }

    private boolean isOutstanding() {
        return acknowledged.bytes() < connection.bytesQueued();
    }

    private long nextCheck(long now) {
        return now
                + Math.max(
                        Timers.MIN_CHECK_MILLIS,
                        Math.min(Timers.MAX_CHECK_MILLIS, (now - cursor.inFlightWrittenAt()) / 4));
    }

    private void greet(long now) {
        if (phase == Phase.HANDSHAKE && connection.isHandshaken()) {
            phase = Phase.GREETING;
            connection.send(new WireRecord.Hello(Wire.VERSION, Wire.VERSION, WireRecord.Hello.FEEDER), now);
        }
    }

    private void handle(WireRecord record, long now) throws IOException {
        if (record instanceof WireRecord.Welcome welcome && phase == Phase.GREETING) {
            if (welcome.version() != Wire.VERSION) {
                throw ProblemKind.NO_VERSION_1.with().exception();
            }
            phase = Phase.OPEN;
        } else if (record instanceof WireRecord.RateLimit limit) {
            pacer.limit(limit, now);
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

package tally.feeder.sink;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Connection;
import tally.feeder.runtime.net.SessionPhase;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** One connection to the sink, from its preamble to its last batch. */
final class FeederSession {
    /** This is a tenth above the highest ceiling that a feeder can set. A faster peer is simply read more slowly. */
    private static final long BYTES_PER_SECOND = 2_200_000;

    private static final long RETRY_SECONDS = 30;

    private static final long HOLD_MILLIS = 100;
    /** This many reads empty what the kernel can have taken in. */
    private static final int MAX_LAST_READS = 256;

    private final Channel channel;
    private final Connection connection;
    private final String address;
    private final FeederRegistry registry;
    private final RateLimitedLog strangers;
    private final Predicate<PublicKey> makesRoom;
    private SessionPhase phase = SessionPhase.HANDSHAKE;
    private boolean described;
    private boolean mayHaveMore;

    FeederSession(
            Host host,
            Link link,
            List<Identity> identities,
            FeederRegistry registry,
            RateLimitedLog strangers,
            Predicate<PublicKey> makesRoom) {
        long now = host.now();
        channel = Channel.respond(identities, host.random(Wire.KEY_BYTES));
        connection = new Connection(link, channel, new TokenBucket(BYTES_PER_SECOND, 2 * BYTES_PER_SECOND, now), now);
        address = link.peer();
        this.registry = registry;
        this.strangers = strangers;
        this.makesRoom = makesRoom;
    }

    /** With {@code afterOlder}, an older session of the same feeder still has batches, which must be taken first. */
    long poll(boolean afterOlder, long now) {
        try {
            if (phase == SessionPhase.OPEN && (afterOlder || registry.mustWait(connection.peer(), now))) {
                connection.holdUntil(now + (afterOlder ? 1 : HOLD_MILLIS));
            }
            mayHaveMore = connection.read(now);
            handleRecords(now);
            phase = phase == SessionPhase.HANDSHAKE && connection.isHandshaken() ? SessionPhase.GREETING : phase;
            return connection.endTurn(phase, now);
        } catch (ProtocolException e) {
            dismiss(WireRecord.Goodbye.PROTOCOL, Problem.of(e), now);
        } catch (IOException e) {
            readRest(now);
            close(Problem.of(e));
        }
        return NEVER;
    }

    /**
     * Reads what the kernel has acknowledged, because the feeder counts that as sent. This works even after a write
     * has failed.
     */
    void readRest(long now) {
        try {
            for (int reads = 0;
                    phase == SessionPhase.OPEN && reads < MAX_LAST_READS && connection.readRest();
                    reads++) {
                handleRecords(now);
            }
        } catch (IOException end) {
            // The session is being closed either way.
        }
    }

    boolean mayHaveMore() {
        return phase == SessionPhase.OPEN && mayHaveMore;
    }

    SessionPhase phase() {
        return phase;
    }

    String address() {
        return address;
    }

    long heardAt() {
        return connection.heardAt();
    }

    /** Returns the key that the handshake proved, while the connection lasts. */
    @Nullable
    PublicKey key() {
        return phase == SessionPhase.GREETING || phase == SessionPhase.OPEN ? connection.peer() : null;
    }

    void dismiss(int reason, Problem why, long now) {
        sayGoodbye(reason, now);
        close(why);
    }

    private void handleRecords(long now) throws IOException {
        for (WireRecord record = connection.next(now); record != null; record = connection.next(now)) {
            handle(record, now);
            if (phase == SessionPhase.OPEN) {
                registry.known(connection.peer()).seen();
            }
        }
    }

    private void handle(WireRecord record, long now) throws IOException {
        if (phase.isOpening()) {
            if (record instanceof WireRecord.Hello hello) {
                greet(hello, now);
            }
        } else if (record instanceof WireRecord.Batch signed) {
            VerifiedBatch batch = new VerifiedBatch(signed.signed());
            requireOwn(batch.key());
            registry.add(batch);
        } else if (record instanceof WireRecord.Info signed) {
            ReceiverInfo info = ReceiverInfo.verify(signed.signed());
            requireOwn(info.key());
            registry.add(info, signed.signed(), !described);
            described = true;
        } else if (record instanceof WireRecord.Goodbye) {
            throw ProblemKind.SAID_GOODBYE.with().exception();
        }
    }

    private void greet(WireRecord.Hello hello, long now) throws IOException {
        PublicKey key = connection.peer();
        if (!registry.settings().admits(key)) {
            throw refusal(WireRecord.Goodbye.REFUSED, ProblemKind.KEY_NOT_LISTED.with(key), now);
        } else if (!hello.offersOurVersion()) {
            throw refusal(WireRecord.Goodbye.VERSION, ProblemKind.OTHER_VERSION.with(), now);
        } else if (hello.role() != WireRecord.Hello.FEEDER) {
            throw refusal(WireRecord.Goodbye.REFUSED, ProblemKind.NOT_A_FEEDER.with(), now);
        } else if (!makesRoom.test(key)) {
            throw refusal(WireRecord.Goodbye.FULL, ProblemKind.SINK_FULL.with(), now);
        }
        phase = SessionPhase.OPEN;
        connection.send(new WireRecord.Welcome(Wire.VERSION), now);
        long burst = registry.settings().archive() != null ? Wire.ARCHIVING_BURST : 2 * BYTES_PER_SECOND;
        connection.send(new WireRecord.RateLimit(BYTES_PER_SECOND, burst), now);
        registry.opened(key, address, !channel.isUnderFirstIdentity());
    }

    private void requireOwn(PublicKey signer) throws ProtocolException {
        if (!signer.equals(key())) {
            throw new ProtocolException("something signed by another key");
        }
    }

    private IOException refusal(int reason, Problem why, long now) {
        sayGoodbye(reason, now);
        return why.exception();
    }

    private void sayGoodbye(int reason, long now) {
        if (connection.isHandshaken()) {
            connection.send(
                    new WireRecord.Goodbye(reason, reason == WireRecord.Goodbye.LEAVING ? 0 : RETRY_SECONDS), now);
            try {
                connection.flush(now);
            } catch (IOException e) {
                // The connection is being closed either way.
            }
        }
    }

    private void close(Problem why) {
        if (phase == SessionPhase.OPEN) {
            registry.closed(connection.peer(), why);
        } else {
            (connection.isHandshaken() ? registry.refusals() : strangers).trouble("turned away " + address, why, "");
        }
        phase = SessionPhase.CLOSING;
        connection.close();
    }
}

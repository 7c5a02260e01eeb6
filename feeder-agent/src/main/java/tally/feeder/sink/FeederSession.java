package tally.feeder.sink;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.limit.TokenBucket;
import tally.feeder.net.Connection;
import tally.feeder.net.Phase;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.FeederSettings;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** One connection to the sink, from its preamble to its last batch. */
final class FeederSession {
    /** Room for a feeder at the highest ceiling. A faster peer is simply read more slowly. */
    private static final long BYTES_PER_SECOND = FeederSettings.MAX_CEILING * 11L / 10;

    private static final long RETRY_SECONDS = 30;

    private final Connection connection;
    private final String address;
    private final ChainTracker chains;
    private final Predicate<PublicKey> admits;
    private final BooleanSupplier hasRoom;
    private Phase phase = Phase.HANDSHAKE;

    FeederSession(
            Host host,
            Link link,
            List<Identity> identities,
            ChainTracker chains,
            Predicate<PublicKey> admits,
            BooleanSupplier hasRoom) {
        long now = host.now();
        Channel channel = Channel.respond(identities, host.random(Wire.KEY_BYTES));
        this.connection =
                new Connection(link, channel, new TokenBucket(BYTES_PER_SECOND, 2 * BYTES_PER_SECOND, now), now);
        this.address = link.peer();
        this.chains = chains;
        this.admits = admits;
        this.hasRoom = hasRoom;
    }

    /** Returns NEVER once the connection has been closed. */
    long poll(long now) {
        try {
            connection.read(now);
            for (WireRecord record = connection.next(now); record != null; record = connection.next(now)) {
                handle(record, now);
            }
            return connection.settle(phase, now);
        } catch (ProtocolException e) {
            dismiss(WireRecord.Goodbye.PROTOCOL, Problem.of(e), now);
        } catch (IOException e) {
            close(Problem.of(e));
        }
        return NEVER;
    }

    /** The feeder's key, once it has been welcomed. */
    @Nullable
    PublicKey key() {
        return phase == Phase.OPEN ? connection.peer() : null;
    }

    void dismiss(int reason, Problem why, long now) {
        sayGoodbye(reason, now);
        close(why);
    }

    private void handle(WireRecord record, long now) throws IOException {
        if (phase.isOpening()) {
            if (record instanceof WireRecord.Hello hello) {
                greet(hello, now);
            }
        } else if (record instanceof WireRecord.Batch signed) {
            VerifiedBatch batch = new VerifiedBatch(signed.signed());
            requireOwn(batch.key());
            chains.enter(batch);
        } else if (record instanceof WireRecord.Info info) {
            requireOwn(ReceiverInfo.verify(info.signed()).key());
        } else if (record instanceof WireRecord.Goodbye) {
            throw ProblemKind.SAID_GOODBYE.with().exception();
        }
    }

    private void greet(WireRecord.Hello hello, long now) throws IOException {
        if (!admits.test(connection.peer())) {
            throw refusal(WireRecord.Goodbye.REFUSED, ProblemKind.KEY_NOT_LISTED.with(connection.peer()), now);
        } else if (!hello.offersOurVersion()) {
            throw refusal(WireRecord.Goodbye.VERSION, ProblemKind.OTHER_VERSION.with(), now);
        } else if (hello.role() != WireRecord.Hello.FEEDER) {
            throw refusal(WireRecord.Goodbye.REFUSED, ProblemKind.NOT_A_FEEDER.with(), now);
        } else if (!hasRoom.getAsBoolean()) {
            throw refusal(WireRecord.Goodbye.FULL, ProblemKind.SINK_FULL.with(), now);
        }
        phase = Phase.OPEN;
        connection.send(new WireRecord.Welcome(Wire.VERSION), now);
        connection.send(new WireRecord.RateLimit(BYTES_PER_SECOND, 2 * BYTES_PER_SECOND), now);
        chains.logOf(key()).recovered("feeder " + key() + " connected from " + address + ".");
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
                // It is being hung up on either way.
            }
        }
    }

    private void close(Problem why) {
        PublicKey key = key();
        if (key == null) {
            chains.logOf(null).trouble("turned away " + address, why, "Nothing from it was taken.");
        } else {
            chains.logOf(key).info("feeder " + key + " left: " + why + ".");
        }
        connection.close();
    }
}

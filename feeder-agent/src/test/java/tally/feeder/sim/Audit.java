package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.TreeMap;
import tally.feeder.beast.Reception;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** Everything that one relay was sent, held against what must be true of it. Each failure names its invariant. */
public final class Audit {
    private static final int REMEMBERED = 400;

    private final World world;

    /** Shared by all relays, so that each signature is checked once and every relay must see the same bytes. */
    private final TreeMap<Long, Known> known;

    record Known(byte[] signed, VerifiedBatch batch, byte[] hash) {}

    public final Deque<ReceiverInfo> infos = new ArrayDeque<>();
    public final Deque<VerifiedBatch> recent = new ArrayDeque<>();
    long highest = -1;
    public long batches;
    long duplicates;
    public long receptions;
    long copies;
    public long dropped;
    public long bytes;
    public long freshAt = LONG_AGO;
    public long slowestMillis;

    /** Off for a test that writes its own stream, whose receptions do not describe themselves. */
    public boolean selfDescribing = true;

    private final long[] lastNumber = new long[2];
    private long epoch = -1;
    private int run;

    Audit(World world, TreeMap<Long, Known> known) {
        this.world = world;
        this.known = known;
    }

    public int clock() {
        return infos.getLast().clock();
    }

    /** What must hold within one session. */
    final class PerSession {
        private boolean introduced;
        private boolean archives;
        private long sequence = -1;
        private double allowance = 196_608;
        private long meteredAt = world.now();
        private WireRecord.RateLimit limit;

        /** Only a limit that stood from the start can be checked without knowing what was already on its way. */
        void limit(WireRecord.RateLimit given, boolean fromStart) {
            limit = fromStart ? given : null;
            archives = given.burst() >= 32 << 20;
        }

        /** {@code onArrival} is false for a relay that has let batches wait unread. */
        void hear(WireRecord record, PublicKey peer, boolean onArrival) throws ProtocolException {
            if (record instanceof WireRecord.Info info) {
                introduced = true;
                hearInfo(ReceiverInfo.verify(info.signed()));
                assertEquals(peer, infos.getLast().key(), "own key");
                return;
            }
            byte[] signed = assertInstanceOf(WireRecord.Batch.class, record).signed();
            VerifiedBatch batch = verify(signed);
            assertTrue(introduced, "info first");
            assertEquals(peer, batch.key(), "own key");
            assertTrue(batch.sequence() > sequence, "in order within a session");
            sequence = batch.sequence();
            if (limit != null && onArrival) {
                // As the reference relay meters, with the least burst that it can be given.
                double earned = Math.max(1, limit.bytesPerSecond()) * (world.now() - meteredAt) / 1e3;
                allowance = Math.min(Math.max(196_608, limit.burst()), allowance + earned)
                        - signed.length
                        - Wire.MESSAGE_OVERHEAD;
                meteredAt = world.now();
                assertTrue(allowance >= 0, "within the relay's limit on arrival");
            }
            long age = world.now() - Math.max(world.resumedAt, batch.wallMillis() - world.wallOffset);
            assertTrue(
                    !onArrival || archives || world.clockStepped || age <= 42 * SECOND,
                    "nothing stale arrives: " + age + " ms");
            count(batch, signed.length);
        }
    }

    private void hearInfo(ReceiverInfo info) {
        ReceiverInfo last = infos.peekLast();
        assertTrue(
                last == null || last.equals(info) || info.issuedMillis() > last.issuedMillis(),
                "each new info is later");
        remember(infos, info);
    }

    private VerifiedBatch verify(byte[] signed) throws ProtocolException {
        long sequence = ByteBuffer.wrap(signed).getLong(41);
        Known same = known.get(sequence);
        if (same != null) {
            assertArrayEquals(same.signed(), signed, "one batch under one sequence");
            return same.batch();
        }
        VerifiedBatch batch = new VerifiedBatch(signed);
        Known before = known.get(sequence - 1);
        assertTrue(
                sequence == 0 ? batch.startsChain() : before == null || batch.follows(before.hash()),
                "the chain verifies");
        known.put(sequence, new Known(signed, batch, batch.hash()));
        if (known.size() > REMEMBERED) {
            known.pollFirstEntry();
        }
        return batch;
    }

    private void count(VerifiedBatch batch, int length) {
        if (batch.sequence() <= highest) {
            duplicates++;
            return;
        }
        highest = batch.sequence();
        batches++;
        bytes += length;
        receptions += batch.count();
        dropped += batch.dropped();
        remember(recent, batch);
        if (selfDescribing) {
            batch.forEach(heard -> judge(heard, batch.epoch(), batch.wallMillis() - world.wallOffset));
        }
    }

    private void judge(Reception heard, long inEpoch, long batchSealedAt) {
        int band = heard.isUat() ? 1 : 0;
        if (FakeReceiver.numberOf(heard) <= lastNumber[band]) {
            assertTrue(world.framesDoubled, "each reception once");
            copies++;
        }
        lastNumber[band] = Math.max(lastNumber[band], FakeReceiver.numberOf(heard));
        long age = world.now() - Math.max(world.resumedAt, FakeReceiver.timeOf(heard));
        assertTrue(
                batchSealedAt - FakeReceiver.timeOf(heard) <= 32 * SECOND || world.clockStepped,
                "nothing stale is sealed as new");
        slowestMillis = Math.max(slowestMillis, age);
        freshAt = world.now() - FakeReceiver.timeOf(heard) < 2 * SECOND ? world.now() : freshAt;
        if (!heard.isUat()) {
            boolean mixed = inEpoch == epoch && FakeReceiver.runOf(heard) != run;
            // A relay that was away may have missed the time in which the clock was declared unknown.
            assertFalse(mixed && clock() != 0 && batches == highest + 1 && age < 2 * SECOND, "one counter in an epoch");
            epoch = inEpoch;
            run = FakeReceiver.runOf(heard);
        }
    }

    private static <T> void remember(Deque<T> memory, T item) {
        memory.add(item);
        if (memory.size() > REMEMBERED) {
            memory.remove();
        }
    }
}

package tally.feeder.feed.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tally.feeder.archive.Batches;
import tally.feeder.feed.thinning.Allowance;
import tally.feeder.feed.thinning.Budget;
import tally.feeder.feed.thinning.UplinkCost;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.sim.Surroundings;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.Wire;

class SealerTest {
    private final Host host = Surroundings.healthy().host();
    private final Backlog backlog = new Backlog(host, Long.MAX_VALUE);
    private final List<VerifiedBatch> sealed = new ArrayList<>();
    private Allowance allowance;
    private Sealer sealer;
    private long now = host.now();

    private void start(long ceiling) {
        allowance = new Allowance(host, ceiling, new Budget(0, 1, now));
        sealer = new Sealer(host, new Identity(new byte[32]), backlog, allowance);
    }

    private void hear(int count) {
        Batches.modeS(count).forEach(heard -> sealer.add(heard, now));
    }

    /** Returns the receptions that were sealed since the last call. */
    private int collect() throws ProtocolException {
        int count = 0;
        for (long sequence = sealed.size(); sequence < backlog.next(); sequence++) {
            ByteBuffer bytes = ByteBuffer.allocate(backlog.length(sequence));
            backlog.copy(sequence, bytes);
            sealed.add(new VerifiedBatch(bytes.array()));
            count += sealed.get(sealed.size() - 1).count();
        }
        return count;
    }

    private int second(int receptions) throws ProtocolException {
        hear(receptions);
        now += SECOND;
        assertEquals(now + SECOND, sealer.poll(now));
        return collect();
    }

    @Test
    void aSecondThatFillsSeveralBatchesIsSealedWhole() throws ProtocolException {
        start(1_000_000);

        assertEquals(10_000, second(10_000));
        assertEquals(4, sealed.size());
        assertEquals(
                sealed.stream()
                        .mapToLong(batch -> UplinkCost.ofBatch(batch.signed().length - Wire.BATCH_OVERHEAD))
                        .sum(),
                allowance.costOfSealed());
    }

    @Test
    void pastTheCeilingTheRestIsSignedAsDroppedAndShownForAMinute() throws ProtocolException {
        start(120_000);
        int kept = 0;
        for (int i = 0; i < 10; i++) {
            kept += second(8000);
        }

        assertEquals(5000, second(8000), 1);
        assertEquals(88_000 - kept - 5000, allowance.dropped(Allowance.Cause.CEILING), 1);
        assertEquals(
                allowance.dropped(Allowance.Cause.CEILING),
                sealed.stream().mapToLong(VerifiedBatch::dropped).sum());
        for (int i = 0; i < 60; i++) {
            assertEquals(ProblemKind.OVER_CEILING, allowance.problem().kind());
            assertEquals(10, second(10));
        }
        assertNull(allowance.problem());
    }

    @Test
    void aNarrowLineIsFilledAndNamedUntilItIsLifted() throws ProtocolException {
        start(128_000);
        allowance.planFor(1, 5000, now);
        second(1000);
        second(1000);

        assertEquals(5000 - UplinkCost.BATCH_OVERHEAD, 24 * second(1000), 24);
        assertEquals(ProblemKind.NARROW_LINE, allowance.problem().kind());
        allowance.planFor(1, 0, now);
        for (int i = 0; i < 60; i++) {
            assertEquals(1000, second(1000));
        }
        assertNull(allowance.problem());
    }

    @Test
    void aStopSealsWhatIsHeld() throws ProtocolException {
        start(128_000);
        hear(3);
        sealer.finish(now);

        assertEquals(3, collect());
    }

    @Test
    void whatWasHeldThroughAPauseIsDatedWhenItWasRead() throws ProtocolException {
        start(128_000);
        sealer.adjustTo(new Feedback(), now);
        hear(3);
        sealer.poll(now + MINUTE);

        assertEquals(3, collect());
        assertEquals(1L, backlog.oldestFresh());
        assertEquals(host.wallMillis() - MINUTE, sealed.get(0).wallMillis());
    }
}

package tally.feeder.feed.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.LeftOut;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.wire.VerifiedBatch;

class FeedbackLoopTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");
    private long returnedUpTo = -1;

    /** Feeds all that the relay gets back into the decoder, under a receiver id as a sink writes it. */
    private void loopFor(long millis, long delay) {
        for (long left = millis; left > 0; left -= SECOND) {
            station.runFor(SECOND);
            for (VerifiedBatch batch : relay.audit.recent) {
                if (batch.sequence() > returnedUpTo) {
                    returnedUpTo = batch.sequence();
                    ByteBuffer frames = ByteBuffer.allocate(1 << 17);
                    BeastEncoder.receiverId(7, frames);
                    batch.forEach(heard -> BeastEncoder.reception(heard, frames));
                    BeastEncoder.receiverId(0, frames);
                    station.world.after(
                            delay, () -> station.receiver.send(Arrays.copyOf(frames.array(), frames.position())));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"5, 0", "500, 100", "500, 30000"})
    void whatComesBackIsWithheldAndTheRestIsSent(int burst, long delay) {
        relay.audit.selfDescribing = false;
        station.receiver.burst = burst;
        loopFor(90 * SECOND, delay);

        assertEquals(ProblemKind.FEEDBACK_LOOP, station.source().problem().kind());
        assertTrue(station.source().leftOut().get(LeftOut.FEEDBACK_LOOP) > 200L * burst);
        station.runFor(delay + 62 * SECOND);
        assertTrue(station.status().isFeeding());
        station.stop();
        assertEquals(station.receiver.taken + 1, relay.audit.receptions);
    }

    @Test
    void aLoopIsStillSeenAfterTheCounterWasReset() {
        relay.audit.selfDescribing = false;
        station.runFor(10 * SECOND);
        station.receiver.setCounter(1000);
        loopFor(3 * MINUTE, 0);

        assertEquals(station.receiver.taken, relay.audit.receptions, 25);
    }

    @Test
    void anUntimedSourceThatRepeatsItselfIsNoLoop() {
        relay.audit.selfDescribing = false;
        station.receiver.silent = true;
        for (int i = 0; i < 50; i++) {
            station.runFor(SECOND);
            station.receiver.send("*8D4840D6202CC371C32CE0576098;\n".getBytes(US_ASCII));
        }
        station.stop();

        assertEquals(50, relay.audit.receptions);
    }
}

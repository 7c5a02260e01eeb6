package tally.feeder.sink.live;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.ReceiverInfo;

class LagEstimateTest extends PlayoutFixture {
    LagEstimateTest() throws IOException {}

    @ParameterizedTest
    @CsvSource({"-600000, 1, false", "-20000, 60, true", "600000, 1, true"})
    void aStepOfTheFeedersClockIsNoLag(long step, int afterSeconds, boolean timed) throws IOException {
        roof.timed = timed;
        roof.opensSession(0, ClockClass.DUMP1090);
        roof.sends(0);
        roof.clockError = step;
        runUntil(afterSeconds * SECOND);

        assertEquals(0, roof.sends(host.now()), timed ? 50 : SECOND);
    }

    @Test
    void aClockThatIsPutRightUnderAnEmptySkyIsNoLag() throws IOException {
        roof.timed = false;
        roof.clockError = 40 * SECOND;
        roof.opensSession(0, ClockClass.UNKNOWN);
        roof.sends(0);
        roof.clockError = 0;
        runUntil(5 * MINUTE);

        assertEquals(0, roof.sends(host.now()));
        assertEquals(0, roof.status().clockErrorS());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -3 * HOUR})
    void aBacklogThatNeverShrinksIsStillABacklog(long clockError) throws IOException {
        roof.clockError = clockError;
        runUntil(200 * SECOND);
        roof.opensSession(host.now(), ClockClass.DUMP1090);
        for (int second = 0; second < 60; second++) {
            roof.sends(host.now() - 100 * SECOND);
            runUntil(host.now() + SECOND);
        }

        assertEquals(List.of(), alone.heardAt);
        assertEquals(List.of(), together.heardAt);
        assertEquals(100, roof.status().lagS());
        assertEquals(clockError / SECOND, roof.status().clockErrorS());
    }

    @Test
    void aLaterInfoCorrectsAFirstOneThatWasAheadOfAClockThatIsBehind() throws IOException {
        roof.clockError = -HOUR;
        roof.opensSession(5 * MINUTE, ClockClass.DUMP1090);
        runUntil(10 * MINUTE);
        assertTrue(roof.sends(host.now()) > 4 * MINUTE);

        roof.known.describedAs(
                new ReceiverInfo(roof.identity.publicKey(), WALL + host.now() - HOUR, null, 1, "", List.of()), false);

        assertEquals(0, roof.sends(host.now()));
    }

    @Test
    void aClockThatRunsSlowIsNoLag() {
        for (long at = 0; at < DAY; at += 5 * MINUTE) {
            host.await(at);
            roof.clockError = -at / 4000;
            assertEquals(0, roof.sends(at));
        }
    }

    @Test
    void theSessionsInfoShowsABacklogFromBeforeTheStart() throws IOException {
        runUntil(5 * MINUTE);
        roof.opensSession(host.now(), ClockClass.DUMP1090);
        for (long sealedAt = SECOND; sealedAt <= host.now(); sealedAt += SECOND) {
            roof.sends(sealedAt);
            runUntil(host.now() + 100);
        }

        assertEquals(30_000, together.delays.getMax(), 1500);
        assertEquals(KnownFeederStatus.State.FEEDING, roof.status().state());
    }

    @Test
    void anInfoThatIsAheadOfItsFeedersClockIsSoonDisbelieved() throws IOException {
        roof.opensSession(HOUR, ClockClass.DUMP1090);
        for (long at = SECOND; at <= 7 * SECOND; at += SECOND) {
            runUntil(at);
            roof.sends(at);
        }

        assertEquals(0, roof.status().lagS());
    }
}

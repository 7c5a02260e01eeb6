package tally.feeder.runtime.log;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.runtime.linux.HurriedHost;

class RateLimitedLogTest {
    @AutoClose
    private final HurriedHost host = new HurriedHost();

    RateLimitedLogTest() throws IOException {}

    @Test
    void outsideTextCannotForgeALineOrCarryControlCharacters() {
        new RateLimitedLog(host).info("a\n<3>b\r\u001b[2J\u0085\u2028\u202e" + "c".repeat(5000));

        assertTrue(host.log.get(0).startsWith("a?<3>b??[2J???ccc"));
        assertTrue(host.log.get(0).length() < 1100);
    }

    @Test
    void aRepeatedCauseIsCountedAndRecalledEverySixHours() {
        RateLimitedLog log = new RateLimitedLog(host);
        for (int minute = 0; minute <= 360; minute++) {
            log.trouble(ProblemKind.SYSTEM_ERROR.with("down"), "Waiting.");
            host.skip(MINUTE);
        }

        assertEquals(List.of("down. Waiting.", "down. Waiting. [359 similar lines not logged]"), host.log);
    }

    @ParameterizedTest
    @CsvSource({"999, 999 B", "1000, 1.0 kB", "999999, 999.9 kB", "110500000000, 110.5 GB"})
    void sizesAreDecimal(long bytes, String expected) {
        assertEquals(expected, Format.bytes(bytes));
    }
}

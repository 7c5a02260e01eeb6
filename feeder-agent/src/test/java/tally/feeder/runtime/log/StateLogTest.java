package tally.feeder.runtime.log;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.runtime.linux.HurriedHost;

class StateLogTest {
    @AutoClose
    private final HurriedHost host = new HurriedHost();

    private final StateLog log = new StateLog("it", new RateLimitedLog(host));

    StateLogTest() throws IOException {}

    /** Whatever the rhythm, the last line is the present state or says that it changes, and a day stays short. */
    @ParameterizedTest
    @ValueSource(ints = {2, 30, 400, 1500, 3000, 6000})
    void theLastLineIsNeverAStateThatHasPassed(int meanSeconds) {
        Random random = new Random(meanSeconds);
        String present = "";
        for (int second = 0; second < 86_400 + 2400; second++) {
            if (second == 0 || (second < 86_400 && random.nextInt(meanSeconds) == 0)) {
                present = List.of("connected", "closed", "refused").get(random.nextInt(3));
                if (present.equals("connected")) {
                    log.good(present);
                } else {
                    log.bad(ProblemKind.SYSTEM_ERROR.with(present), "");
                }
            }
            host.skip(SECOND);
            log.poll(host.now());
            assertTrue(last().startsWith("it: " + present) || last().contains("keeps changing"), last());
        }

        assertTrue(last().startsWith("it: " + present), last());
        assertTrue(host.log.size() <= 400 - 288, host.log.size() + " lines");
    }

    private String last() {
        return host.log.get(host.log.size() - 1);
    }
}

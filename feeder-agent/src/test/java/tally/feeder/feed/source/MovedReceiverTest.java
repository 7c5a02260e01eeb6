package tally.feeder.feed.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;

class MovedReceiverTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");
    private long counter;

    /** Aircraft over California, as dump978 reports them, or with {@code near} over the Gulf of Guinea. */
    private void hear(int aircraft, boolean near, long millis) {
        for (long left = millis; left > 0; left -= SECOND) {
            station.runFor(SECOND);
            for (int i = 0; i < aircraft; i++) {
                station.receiver.send(("-00a66e0" + i + (near ? "010000010000" : "35445d525a0c") + "0519119021204800;t="
                                + ++counter + ";\n")
                        .getBytes(US_ASCII));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"5, true", "4, false"})
    void aPlaceThatTheAircraftContradictIsWithheldUntilTheyAgree(int aircraft, boolean withheld) {
        station.settings += "lat = 1\nlon = 1\nalt = 1\n";
        station.receiver.silent = true;
        relay.audit.selfDescribing = false;
        hear(aircraft, false, MINUTE);
        assertNotNull(relay.audit.infos.getLast().place(), "one sample is not enough");
        hear(aircraft, false, 2 * MINUTE);
        assertEquals(withheld, relay.audit.infos.getLast().place() == null);
        assertEquals(!withheld, station.status().isFeeding());

        hear(aircraft, true, 3 * MINUTE);
        assertTrue(relay.audit.infos.getLast().place() != null);
        assertTrue(station.status().isFeeding());
    }
}

package tally.feeder.feed.status;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.runtime.report.MetricsFile;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;

class MetricsTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");

    private String metrics(String instance) {
        return new Metrics(false, instance).of(station.status(), station.world.wallMillis());
    }

    @Test
    void aProblemIsALabelAndAFurtherAntennaHasItsOwnSeries() {
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(40 * SECOND);

        assertTrue(
                metrics(null)
                        .lines()
                        .toList()
                        .containsAll(
                                List.of(
                                        "tally_feeder_feeding 0",
                                        "tally_feeder_report_timestamp_seconds 1798761640",
                                        "# TYPE tally_feeder_source_receptions_total counter",
                                        "tally_feeder_source_receptions_total{source=\"source\"} "
                                                + station.source().receptions(),
                                        "tally_feeder_relay_missed_receptions_total{relay=\"north:10900\"} "
                                                + station.statusOf(relay).missedReceptions(),
                                        "tally_feeder_problem{subject=\"relay north:10900\",problem=\"connection_refused\"} 1")),
                metrics(null));
        assertTrue(
                metrics("a\"b").lines().allMatch(line -> line.startsWith("#") || line.contains("{antenna=\"a\\\"b\"")));
    }

    @Test
    void linesThatAreKeptGiveTheSameTextAsFreshOnes() {
        Metrics kept = new Metrics(false, null);
        for (FakeRelay.Mood mood : List.of(
                FakeRelay.Mood.HEALTHY, FakeRelay.Mood.DOWN, FakeRelay.Mood.WRONG_KEY, FakeRelay.Mood.HEALTHY)) {
            relay.become(mood);
            for (int i = 0; i < 20; i++) {
                station.runFor(40 * SECOND);
                assertEquals(metrics(null), kept.of(station.status(), station.world.wallMillis()));
            }
        }
    }

    @Test
    void theFileIsReplacedEveryFifteenSecondsOrSooner() {
        new EventLoop(station.world, new MetricsFile(station.world, Path.of("a.prom"), () -> "" + station.world.now()))
                .runFor(HOUR);

        List<String> times = station.world.published;
        assertTrue(times.size() >= 240);
        assertTrue(times.size() <= 300);
        IntStream.range(1, times.size())
                .forEach(i ->
                        assertTrue(Long.parseLong(times.get(i)) - Long.parseLong(times.get(i - 1)) <= 15 * SECOND));
    }
}

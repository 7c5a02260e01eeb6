package tally.feeder.feed.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.cli.service.HistoryFile;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.sim.World;

class HistoryTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");
    private final FakeRelay other = station.addRelay("south");

    HistoryTest() {
        station.receiver.everyMillis = 30 * SECOND;
    }

    /** One run of the feeder, from what the last one stored. */
    private History run(Runnable life) {
        World world = station.world;
        History stored = world.savedText.isEmpty() ? History.EMPTY : History.parse(world.savedText);
        HistoryRecorder recorder = new HistoryRecorder(world, Path.of("history"), stored, station::status);
        station.beside(recorder);
        life.run();
        station.stop();
        recorder.stop();
        assertEquals(recorder.history(), History.parse(world.savedText).dated());
        return recorder.history();
    }

    @Test
    void eachDayHasItsCountsTheWorstRelaysLossAndItsCommonestProblem() {
        station.world.wallOffset += 22 * HOUR;
        station.world.after(3 * HOUR, () -> relay.become(FakeRelay.Mood.DOWN));
        station.world.after(4 * HOUR, () -> relay.become(FakeRelay.Mood.HEALTHY));
        station.world.after(5 * HOUR, () -> other.become(FakeRelay.Mood.WRONG_KEY));
        station.world.after(5 * HOUR + 30 * MINUTE, () -> other.become(FakeRelay.Mood.HEALTHY));
        History history = run(() -> station.runFor(6 * HOUR + 30 * MINUTE));

        Day second = history.days().get(1);
        assertEquals(
                List.of("2027-01-01", "2027-01-02"),
                history.days().stream().map(Day::day).toList());
        assertEquals(station.receiver.taken, history.days().get(0).receptions() + second.receptions());
        assertEquals(0L, second.starts());
        assertEquals("connection_refused", second.commonestProblem());
        assertEquals(station.statusOf(relay).missedReceptions(), second.missed());
        assertEquals(second.receptions() - second.missed(), second.sent(), 10, "sent is the worst relay's");
        assertEquals(3 * 3600, second.feedingS(), 600);
        assertEquals(7, station.world.savedAt.size(), "hourly, and at the stop");
        assertTrue(HistoryText.of(history).contains("2027-01-02  ############ "), HistoryText.of(history));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1_798_761_600_000L})
    void whatIsCountedBeforeTheClockIsSetGoesToTheFirstRealDay(long unsetClock) {
        station.world.savedText =
                "tally-feeder history 1\n2027-03-01 1 9 9 100 100 0 0 5000 - 0\n0 2 9 9 7 7 0 0 50 - 0\n";
        station.world.wallOffset = unsetClock;
        History history = run(() -> {
            station.runFor(5 * MINUTE);
            station.world.wallOffset = 1_798_761_600_000L + 70 * DAY;
            station.world.clockStepped = true;
            station.runFor(5 * MINUTE);
        });

        assertEquals(
                List.of("2027-03-01", "2027-03-12"),
                history.days().stream().map(Day::day).toList());
        assertEquals(3L, history.days().get(1).starts());
        assertEquals(station.receiver.taken + 7, history.days().get(1).receptions());
        assertTrue(HistoryText.of(history).contains("2027-03-02  not running for 10 days"));
    }

    @Test
    void whatAStopLeavesUnsentIsMissed() {
        relay.become(FakeRelay.Mood.DOWN);

        Day day = run(() -> station.runFor(5 * MINUTE)).days().get(0);

        assertTrue(day.receptions() > 0);
        assertEquals(day.receptions(), day.missed());
    }

    @Test
    void onlyTheLast400DaysAreKept() {
        station.world.savedText = "tally-feeder history 1\n"
                + IntStream.rangeClosed(1, 400)
                        .mapToObj(back -> LocalDate.of(2027, 1, 1).minusDays(back) + " 1 9 9 1 1 0 0 1 - 0\n")
                        .collect(Collectors.joining());
        List<Day> days = run(() -> station.runFor(MINUTE)).days();

        assertEquals(400, days.size());
        assertEquals("2025-11-28", days.get(0).day());
        assertEquals("2027-01-01", days.get(399).day());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\0\0\0",
                "tally-feeder history 2\n",
                "tally-feeder history 1\n2027-02-30 1 9 9 1 1 0 0 1 - 0\n",
                "tally-feeder history 1\n2027-01-01 1 9"
            })
    void aDamagedFileIsSetAside(String text, @TempDir Path state) throws IOException {
        Files.writeString(state.resolve("history"), text);

        assertEquals(History.EMPTY, HistoryFile.openForRun(station.world, state));
        assertEquals(text, Files.readString(state.resolve("history.damaged")));
        assertEquals(1, station.world.logged("is damaged").size());
    }
}

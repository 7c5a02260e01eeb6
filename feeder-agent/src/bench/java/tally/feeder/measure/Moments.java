package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.sim.Traffic;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.sink.Sink;

/** The things that happen once: starting, answering {@code status}, and draining the backlog. */
public final class Moments {
    private static final int RUNS = 11;

    private Moments() {}

    public static void main(String[] arguments) throws IOException {
        long[] start = new long[RUNS];
        long[] status = new long[RUNS];
        long[] check = new long[RUNS];
        for (int run = 0; run < RUNS; run++) {
            try (Rig rig = new Rig(Traffic.Form.BEAST)) {
                rig.addRelay();
                long began = rig.host.now();
                rig.startFeeder("--source", rig.addTap(false).address);
                rig.runUntil(() -> rig.sinks.get(0).feeders() > 0, 20 * SECOND);
                start[run] = rig.host.now() - began;
                rig.runFor(300);
                began = rig.host.now();
                int exit = rig.start(List.of(Child.LAUNCHER, "status", "--state", rig.folder.toString()))
                        .exitValue();
                status[run] = rig.host.now() - began;
                assertTrue(exit <= 1, "status exits " + exit);
                rig.perSecond = 2000;
                began = rig.host.now();
                Child checking = rig.startCommand("check", "--source", rig.taps.get(0).address);
                rig.runUntil(() -> !checking.isAlive(), MINUTE);
                check[run] = rig.host.now() - began;
                assertEquals(0, checking.exitValue());
            }
        }
        System.out.println("start to Welcome: " + summary(start));
        System.out.println("status:           " + summary(status));
        System.out.println("check:            " + summary(check));
        drainBacklog(2000, 128_000);
        drainBacklog(2000, 2_000_000);
    }

    /** The relay takes the connection and says nothing for 14 s, one short of the limit. */
    private static void drainBacklog(int perSecond, int ceiling) throws IOException {
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            Listener port = rig.addRelay();
            Tap tap = rig.addTap(false);
            Sink sink = rig.sinks.remove(0);
            port.mute(true);
            Child feeder = rig.startFeeder("--source", tap.address, "--ceiling", Integer.toString(ceiling));
            rig.perSecond = perSecond;
            rig.runFor(14 * SECOND);
            port.mute(false);
            rig.sinks.add(sink);
            feeder.mark();
            long began = rig.host.now();
            rig.runUntil(
                    () -> tap.receptions
                                    - sink.statuses(rig.host.now()).stream()
                                            .mapToLong(KnownFeederStatus::receptions)
                                            .sum()
                            <= perSecond * 11L / 10,
                    MINUTE);
            System.out.println("a backlog of 14 s under ceiling " + ceiling + " is drained in "
                    + (rig.host.now() - began) + " ms");
            System.out.println(Child.heading() + "\n" + feeder.row("feeder"));
            assertEquals(0, rig.drainAndCountLost());
        }
    }

    private static String summary(long[] millis) {
        Arrays.sort(millis);
        return "median " + millis[RUNS / 2] + " ms, slowest " + millis[RUNS - 1] + " ms";
    }
}

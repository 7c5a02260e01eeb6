package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.util.Locale;
import tally.feeder.sim.Traffic;

/**
 * Twenty minutes of the real process at 20,000 receptions a second to eight relays, with 500 forced disconnects. A
 * relay is cut off only once its session has lasted a minute, or the backoff would keep it away for most of the run;
 * the source takes the rest.
 */
public final class Soak {
    private static final int DISCONNECTS = 500;
    private static final long STEP_MILLIS = 20 * MINUTE / DISCONNECTS;
    private static final int WARM_STEPS = DISCONNECTS / 4;
    private static final int RELAYS = 8;
    private static final int STEPS_PER_ROUND = 28;

    private Soak() {}

    private record Sample(int descriptors, int threads, double rssMib) {}

    public static void main(String[] arguments) throws IOException {
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            for (int i = 0; i < RELAYS; i++) {
                rig.addRelay();
            }
            Tap tap = rig.addTap(false);
            Child feeder = rig.startFeeder("--source", tap.address, "--ceiling", "600000");
            rig.perSecond = 20_000;
            Sample first = sample("start", rig, feeder);
            Sample warm = first;
            int relayCuts = 0;
            for (int step = 0; step < DISCONNECTS; step++) {
                if (step >= STEPS_PER_ROUND && step % STEPS_PER_ROUND < RELAYS) {
                    rig.sinks.get(step % STEPS_PER_ROUND).close(rig.host.now());
                    relayCuts++;
                } else {
                    rig.runUntil(() -> tap.readers() > 0, 20 * SECOND);
                    assertTrue(tap.poll(), "the feeder keeps up with its source");
                    tap.hangUp();
                }
                rig.runFor(STEP_MILLIS);
                warm = step == WARM_STEPS ? sample("warm", rig, feeder) : warm;
            }
            Sample last = sample("end", rig, feeder);
            long lost = rig.drainAndCountLost();
            System.out.println(relayCuts + " relay and " + (DISCONNECTS - relayCuts) + " source disconnects; "
                    + tap.receptions + " receptions, " + lost + " lost");
            assertEquals(0, lost, "receptions lost");
            assertEquals(first.descriptors(), last.descriptors(), "descriptors");
            // The JVM and JNA retire idle threads of their own, so fewer is fine.
            assertTrue(last.threads() <= Math.min(first.threads(), warm.threads()), "no thread is left over");
            assertTrue(last.rssMib() - warm.rssMib() < 1, "RSS grows under 1 MiB");
        }
    }

    private static Sample sample(String name, Rig rig, Child feeder) throws IOException {
        rig.runUntil(
                () -> rig.taps.get(0).readers() > 0 && rig.sinks.stream().allMatch(sink -> sink.feeders() == 1),
                MINUTE);
        rig.runFor(SECOND);
        Sample sample = new Sample(feeder.count("fd"), feeder.count("task"), feeder.mib("VmRSS"));
        System.out.printf(
                Locale.ROOT,
                "%-6s %d descriptors, %d threads, RSS %.1f MiB%n",
                name,
                sample.descriptors(),
                sample.threads(),
                sample.rssMib());
        return sample;
    }
}

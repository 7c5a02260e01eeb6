package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.Locale;

/** The shipped feeder on a metered line, under a daily traffic curve, with outages and restarts. */
public final class MeteredMonth {
    private MeteredMonth() {}

    /** Runs 31 days, and fails unless they took 90% to 100% of the budget. */
    public static void main(String[] arguments) {
        double share = shareOfBudget(arguments.length > 0 ? Long.parseLong(arguments[0]) : 1, 31 * DAY);
        System.out.printf(Locale.ROOT, "31 days took %.1f%% of the budget%n", 100 * share);
        assertTrue(share >= 0.9);
        assertTrue(share <= 1);
    }

    /** What the line carried, over the part of 1 GB in 31 days that falls to this time. */
    public static double shareOfBudget(long seed, long millis) {
        Station station = new Station(seed, FakeReceiver.Kind.TCP);
        FakeRelay relay = station.addRelay("north");
        station.settings += "budget = 1 GB\n";
        station.receiver.everyMillis = SECOND;
        for (long slot = 0; slot < millis / (10 * MINUTE); slot++) {
            // From nothing at night to twenty times the budget at noon.
            double daylight = Math.cos(2 * Math.PI * slot / 144);
            station.receiver.burst = (int) Math.max(0, 20 + 40 * daylight);
            long outage = slot % 7 == 3 ? station.world.between(SECOND, slot % 700 == 3 ? 9 * MINUTE : MINUTE) : 0;
            if (outage > 0) {
                relay.become(slot % 2 == 0 ? FakeRelay.Mood.DOWN : FakeRelay.Mood.BLACK_HOLE);
                station.runFor(outage);
            }
            // It checks no signatures, which would double the time that this takes.
            relay.become(FakeRelay.Mood.DEAF);
            station.runFor(10 * MINUTE - outage);
            if (slot % 500 == 10) {
                station.restart();
            }
        }
        return relay.route.uplinkBytes / (1e9 * millis / (31 * DAY));
    }
}

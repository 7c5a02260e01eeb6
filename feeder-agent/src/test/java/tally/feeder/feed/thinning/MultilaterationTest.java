package tally.feeder.feed.thinning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.Transmissions;
import tally.feeder.sim.FakeReceiver;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.wire.Observations;

/** Five whole feeders under one sky. Each misses other messages, and seals at another moment. */
class MultilaterationTest {
    private static final String EXACT = "lat = 50\nlon = 8\nalt = 100\n";
    private static final long SETTLED_MILLIS = 30 * SECOND;
    private static final long RUN_MILLIS = 90 * SECOND;

    private record Transmission(long at, int address, boolean isPosition, byte[] message) {}

    /** What one site heard and kept, once it had settled. */
    private record Site(Set<Transmission> heard, Set<Transmission> kept) {}

    private final Random random = new Random(1);
    private final List<Transmission> sky = new ArrayList<>();
    private final List<Integer> high = new ArrayList<>();
    private final List<Integer> withoutAdsb = new ArrayList<>();

    private void fly(int others) {
        for (int n = 0; n < 100 + others; n++) {
            int address = random.nextInt(1 << 24);
            int feet = n % 2 == 0 ? 35_000 : 9000;
            (n >= 100 ? withoutAdsb : feet > 20_000 ? high : new ArrayList<Integer>()).add(address);
            for (long at = random.nextInt(500), i = 0; at < RUN_MILLIS; at += 400 + random.nextInt(200), i++) {
                if (n < 100) {
                    Coordinates place = new Coordinates(50 + n / 100.0 + at / 1e6, 8);
                    sky.add(new Transmission(
                            at, address, true, Transmissions.airborne(address, place, (int) i & 1, feet)));
                }
                byte[] other =
                        i % 2 == 0 ? Transmissions.allCall(address, 0) : Transmissions.altitudeReply(address, feet);
                sky.add(new Transmission(at + 100, address, false, other));
            }
        }
        sky.sort(Comparator.comparingLong(Transmission::at));
        high.sort(Comparator.comparingLong(MultilaterationRule::hash));
        withoutAdsb.sort(Comparator.comparingLong(MultilaterationRule::hash));
    }

    private Site site(int number, String settings) {
        Station station = new Station(number, FakeReceiver.Kind.TCP);
        FakeRelay relay = station.addRelay("sink");
        station.settings += settings;
        station.receiver.silent = true;
        relay.audit.selfDescribing = false;
        station.runFor(10 * SECOND + 211L * number);
        long began = station.world.now();
        Map<Long, Transmission> byCounter = new HashMap<>();
        ByteBuffer frames = ByteBuffer.allocate(1 << 16);
        for (int i = 0; i < sky.size(); i++) {
            Transmission each = sky.get(i);
            if (began + each.at() > station.world.now() + 100) {
                station.receiver.send(Arrays.copyOf(frames.array(), frames.position()));
                frames.clear();
                station.runFor(100);
            }
            if (random.nextInt(3) > 0) {
                long counter = (number + 1L << 36) + 12_000 * each.at() + i % 12_000;
                BeastEncoder.reception(Transmissions.heard(each.message(), counter), frames);
                if (each.at() >= SETTLED_MILLIS && each.at() < RUN_MILLIS - 5 * SECOND) {
                    byCounter.put(counter, each);
                }
            }
        }
        Set<Transmission> kept = new HashSet<>();
        relay.audit.recent.forEach(batch -> batch.forEach(heard -> kept.add(byCounter.get(heard.counter()))));
        kept.remove(null);
        return new Site(new HashSet<>(byCounter.values()), kept);
    }

    /** Returns the share that a site has kept of these aircraft's positions, or of their squitters. */
    private static double keptShare(Site site, List<Integer> aircraft, boolean positions) {
        return site.heard().stream()
                .filter(each -> aircraft.contains(each.address())
                        && (positions ? each.isPosition() : each.message()[0] == 0x5D))
                .mapToInt(each -> site.kept().contains(each) ? 1 : 0)
                .average()
                .orElseThrow();
    }

    @Test
    void feedersWithDifferentBudgetsKeepTheSameBeaconsAndSquitters() {
        fly(15);
        List<String> limits =
                List.of("budget = 5 GB", "budget = 5 GB", "budget = 8 GB", "ceiling = 2000", "budget = off");
        for (int number = 0; number < limits.size(); number++) {
            Site site = site(number, EXACT + limits.get(number) + "\n");

            assertEquals(1, keptShare(site, high.subList(0, 4), true), 0.001, "the beacons at site " + number);
            assertEquals(1, keptShare(site, withoutAdsb, false), 0.02, "the squitters at site " + number);
        }
    }

    @Test
    void withTooManyAircraftAllSitesServeTheLowestHashesWithinAQuarter() {
        fly(70);
        for (int number = 0; number < 3; number++) {
            Site site = site(number, EXACT + "budget = 5 GB\n");

            assertEquals(1, keptShare(site, withoutAdsb.subList(0, 10), false), 0.05, "the lowest hashes");
            assertEquals(0, keptShare(site, withoutAdsb.subList(35, 70), false), 0.25, "the highest hashes");
            assertEquals(0.5, keptShare(site, high.subList(4, 50), true), 0.25, "the other positions");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "budget = 5 GB",
                EXACT + "precision = 100\nbudget = 5 GB",
                EXACT + "clock = unknown\nbudget = 5 GB",
                EXACT + "budget = 1500 MB"
            })
    void theRuleTakesNothingWhereItCouldLocateNobody(String settings) {
        fly(15);

        Site site = site(1, settings + "\n");

        assertTrue(keptShare(site, high.subList(0, 4), true) < 0.6, "the beacons are thinned like any aircraft");
        assertTrue(keptShare(site, withoutAdsb, false) < 0.5, "the squitters are thinned like any reply");
    }

    @Test
    void theRuleAllocatesNothing() {
        fly(70);
        Observations second = new Observations();
        sky.stream()
                .filter(each -> each.at() < SECOND)
                .forEach(each -> second.add(Transmissions.heard(each.message(), 1)));
        Chooser chooser = new Chooser();
        chooser.setMultilaterates(true);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = 0;
        for (int round = 0; round < 200; round++) {
            before = round == 100 ? threads.getCurrentThreadAllocatedBytes() : before;
            chooser.choose(second, 1400, SECOND, round * SECOND);
        }
        assertEquals(
                0,
                (threads.getCurrentThreadAllocatedBytes() - before) / 100.0,
                100,
                "bytes in a round of 600 receptions");
    }

    @Test
    void theHashIsTheDocumentedOne() {
        assertEquals(0x3C6444L * 0x9E3779B1L % (1L << 32), MultilaterationRule.hash(0x3C6444));
    }
}

package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import tally.feeder.beast.LeftOut;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.runtime.log.Format;

/**
 * One life of the shipped feeder, decided wholly by a seed: faults, then calm, then SIGTERM. One relay, the witness, is
 * never disturbed, so whatever it lacks is the feeder's doing.
 */
public final class Scenario {
    /** The silence limit, the longest backoff with its jitter, and one attempt that has to wait for DNS. */
    private static final long RECOVERY_MILLIS = 120 * SECOND + 450 * SECOND + 90 * SECOND;

    // These are the most that the simulated traffic takes in the backlog and its index.
    private static final int BYTES_PER_WAITING_BATCH = 200;
    private static final int BYTES_PER_WAITING_RECEPTION = 32;

    private final Station station;
    private final World world;
    private final FakeRelay witness;
    private final List<FakeReceiver> receivers = new ArrayList<>();
    private final List<FakeRelay> traps;
    private final SimulatedSink sink;
    private final DeliveryAudit delivery;
    private final Faults faults;
    private final long faultsEndAt;
    private long checkedAt;
    private long mostBytes;

    /** A long life has a nearly empty sky, or its signatures alone would take hours. */
    Scenario(long seed, long faultyMillis) {
        boolean lengthy = faultyMillis > HOUR;
        station = new Station(seed, seed % 3 == 0 ? FakeReceiver.Kind.SERIAL : FakeReceiver.Kind.TCP);
        world = station.world;
        faultsEndAt = faultyMillis;
        addReceivers(lengthy);
        witness = station.addRelay("witness");
        for (long i = world.between(1, seed % 16 == 0 ? 6 : 2); i > 0; i--) {
            station.addRelay("named" + i).window = 1 << world.between(9, 17);
        }
        sink = new SimulatedSink(station, "");
        delivery = new DeliveryAudit(station);

        station.settings += "relays = " + Math.min(8, station.named.size() + 1 + world.between(0, 1)) + "\n";
        List<FakeRelay> strangers =
                List.of(station.addStranger("a"), station.addStranger("b", "2001:db8::b"), station.addStranger("c"));
        traps = List.of(
                station.addStranger("router", "192.168.0.1"),
                station.addStranger("local", "127.0.0.9"),
                station.addStranger("link", "169.254.0.9"));
        faults = new Faults(
                world,
                sink,
                station.named.subList(1, station.named.size()),
                strangers,
                receivers,
                traps.stream().map(trap -> trap.address).toList());
        if (seed % 4 == 1) {
            faults.startDuringAnOutage(world.between(SECOND, 4 * MINUTE));
        }
        scheduleFault(lengthy ? 4 * HOUR : 25 * SECOND, lengthy ? 2 * DAY : 3 * MINUTE);
    }

    /** Runs a simulated year. The argument, if any, is the seed. */
    public static void main(String[] arguments) {
        long seed = arguments.length > 0 ? Long.parseLong(arguments[0]) : new Random().nextLong(1_000_000);
        System.out.println("seed " + seed);
        System.out.println(new Scenario(seed, 365 * DAY).run());
    }

    /** Throws if an invariant breaks, and otherwise says what happened. */
    String run() {
        station.runUntil(this::isOver, NEVER);
        station.stop();
        checkAccounts();
        checkBounds();
        return Format.duration(world.now()) + ", " + faults.count + " faults, " + witness.audit.batches + " batches, "
                + witness.audit.receptions + " receptions, " + world.logLines + " log lines, at most " + world.mostLinks
                + " links and " + Format.bytes(mostBytes) + " held: every invariant holds";
    }

    String log() {
        return String.join("\n", world.log);
    }

    private void addReceivers(boolean lengthy) {
        receivers.add(station.receiver);
        if (world.random.nextInt(3) == 0) {
            receivers.add(new FakeReceiver(world, FakeReceiver.Kind.UAT));
            station.settings += "uat = " + receivers.get(1).address + "\n";
        }
        for (FakeReceiver receiver : receivers) {
            receiver.burst = (int) world.between(3, 20);
            receiver.everyMillis = lengthy ? world.between(20 * SECOND, 40 * SECOND) : world.between(300, 3000);
        }
        if (world.random.nextInt(4) == 0) {
            station.settings += "ceiling = 1000\n";
            station.receiver.burst = 120;
        }
    }

    private void scheduleFault(long usualGap, long longest) {
        world.after(world.between(0, 2 * usualGap), () -> {
            if (world.now() < faultsEndAt) {
                faults.inflict(longest);
                scheduleFault(usualGap, longest);
            }
        });
    }

    private boolean isOver() {
        long now = world.now();
        if (now >= delivery.dueAt) {
            delivery.check(faultsEndAt > HOUR ? 7 * MINUTE : SECOND);
        }
        if (now - checkedAt < 10 * SECOND) {
            return false;
        }
        if (now / (6 * HOUR) != checkedAt / (6 * HOUR) || (now < HOUR && now / MINUTE != checkedAt / MINUTE)) {
            checkMemory();
        }
        checkedAt = now;
        assertTrue(now - Math.max(world.watchdogAt, world.resumedAt) < 20 * SECOND, "the watchdog is fed");
        long calmAt = Math.max(faultsEndAt, faults.calmAt);
        if (now < calmAt) {
            return false;
        }
        boolean recovered = station.named.stream().allMatch(relay -> relay.audit.freshAt > calmAt)
                && receivers.stream().allMatch(receiver -> receiver.takenAt > calmAt);
        assertTrue(recovered || now - calmAt < RECOVERY_MILLIS, "delivery resumes within 11 minutes of the last fault");
        return recovered;
    }

    /** A relay that has offered a large burst archives, so the batches of a long outage may rightly wait for it. */
    private void checkMemory() {
        long held = Footprint.of(station.feeder());
        long waiting = station.status().relays().stream()
                .mapToLong(relay -> relay.waitingBatches() * BYTES_PER_WAITING_BATCH
                        + relay.waitingReceptions() * BYTES_PER_WAITING_RECEPTION)
                .max()
                .orElseThrow();
        assertTrue(held - waiting < 3 << 20, "bounded memory: " + held + " bytes, while " + waiting + " wait");
        mostBytes = Math.max(mostBytes, held);
    }

    private void checkAccounts() {
        FeederStatus report = station.status();
        Audit seen = witness.audit;
        long taken = receivers.stream().mapToLong(receiver -> receiver.taken).sum();
        long stale = report.sources().stream()
                .mapToLong(source -> source.leftOut().get(LeftOut.STALE))
                .sum();
        RelayStatus claim = station.statusOf(witness);
        assertTrue(world.resumedAt > 0 || stale + claim.missedBatches() == 0, "only a pause makes anything stale");
        assertEquals(
                taken,
                seen.receptions + report.ceilingDropped() + stale + claim.missedReceptions(),
                "each reception is batched once or counted");
        long copies =
                receivers.stream().mapToLong(receiver -> receiver.copiesTaken).sum();
        assertTrue(report.ceilingDropped() > 0 || seen.copies <= copies, "only the decoder's own copies arrive twice");
        assertTrue(
                claim.missedBatches() > 0 || report.ceilingDropped() == seen.dropped,
                "the batches and the status count the same drops");
        assertEquals(
                report.sealedBatches(), seen.batches + claim.missedBatches(), "a bad relay costs a good one no batch");
        assertTrue(seen.slowestMillis <= 1200, "a bad relay costs a good one no time: " + seen.slowestMillis + " ms");
        assertTrue(report.relays().get(0).sentReceptions() <= sink.receptions(), "what the sink lacks is counted");
        traps.forEach(trap -> assertFalse(world.dialled.contains(trap.ip), "a public relay's hint never leads inward"));
    }

    private void checkBounds() {
        long now = world.now();
        int relays = station.named.size() + 1;
        assertEquals(List.of(), world.open, "every link is closed");
        assertTrue(world.mostLinks <= 2 + 2 * (relays + 1), "bounded links: " + world.mostLinks);
        assertTrue(world.turns < 30 * now / SECOND, "bounded wake-ups: " + world.turns);
        long journals = relays + 6 + 2L * faults.count;
        assertTrue(world.logLines <= now / (5 * MINUTE) + journals * (12 + now / (20 * MINUTE)), "bounded log lines");
        for (FakeRelay relay : station.named) {
            // Each fault may bring a minute of tries every 4 s; after that they are 40 s apart at least.
            long allowed = 20L * (1 + faults.count) + now / (40 * SECOND);
            assertTrue(world.lookups.get(relay.name) <= allowed, "bounded dials: " + world.lookups);
        }
        for (int i = 1; i < world.savedAt.size(); i++) {
            assertTrue(world.savedAt.get(i) - world.savedAt.get(i - 1) >= HOUR, "hints are written at most hourly");
        }
    }
}

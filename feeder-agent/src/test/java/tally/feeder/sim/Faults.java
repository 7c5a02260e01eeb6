package tally.feeder.sim;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.WireRecord;

/** Draws faults at random and inflicts them. Every fault ends by itself. */
final class Faults {
    private static final long[] WALL_CLOCKS = {0, (1L << 31) * 1000 - 5000, 1_798_761_600_000L, 4_102_444_800_000L};

    private final World world;
    private final SimulatedSink sink;
    private final List<FakeRelay> victims;
    private final List<FakeRelay> strangers;
    private final List<FakeReceiver> receivers;
    private final List<RelayAddress> traps;

    /** When the last fault ends, and any wait that a relay asked for has passed. */
    long calmAt;

    int count;

    Faults(
            World world,
            SimulatedSink sink,
            List<FakeRelay> victims,
            List<FakeRelay> strangers,
            List<FakeReceiver> receivers,
            List<RelayAddress> traps) {
        this.world = world;
        this.sink = sink;
        this.victims = victims;
        this.strangers = strangers;
        this.receivers = receivers;
        this.traps = traps;
    }

    void inflict(long longestMillis) {
        count++;
        long millis = world.between(100, world.random.nextInt(4) == 0 ? longestMillis : 40 * SECOND);
        calmAt = Math.max(calmAt, world.now() + millis);
        FakeRelay relay = any(world.random.nextInt(5) == 0 ? strangers : victims);
        switch (world.random.nextInt(12)) {
            case 0, 1, 2, 3 -> {
                relay.become(any(List.of(FakeRelay.Mood.values())));
                world.after(millis, () -> relay.become(FakeRelay.Mood.HEALTHY));
            }
            case 4 -> cut(relay, millis);
            case 5 -> breakDns(relay, millis);
            case 6 -> dismiss(relay, millis);
            case 7 -> redirectInALoop(relay, millis);
            case 8 -> greetOddly(relay, millis);
            case 9, 10 -> upset(any(receivers), millis);
            default -> upsetHost(millis);
        }
    }

    /** Takes the sink and one relay down before the feeder's first turn. */
    void startDuringAnOutage(long millis) {
        count++;
        calmAt = Math.max(calmAt, millis);
        FakeRelay relay = any(victims);
        relay.become(FakeRelay.Mood.DOWN);
        sink.stop();
        world.after(millis, () -> relay.become(FakeRelay.Mood.HEALTHY));
        world.after(millis, sink::start);
    }

    private void cut(FakeRelay relay, long millis) {
        switch (world.random.nextInt(5)) {
            case 0 -> relay.reset();
            case 1 -> {
                sink.stop();
                world.after(millis, sink::start);
            }
            case 2 -> sink.forgetConnections();
            default -> {
                relay.route.resetsForgotten = world.random.nextBoolean();
                relay.forgetConnections();
            }
        }
    }

    private void breakDns(FakeRelay relay, long millis) {
        switch (world.random.nextInt(4)) {
            case 0 -> world.name(relay.name, null);
            case 1 -> world.name(relay.name, List.of());
            case 2 -> world.name(relay.name, List.of(World.ip("2001:db8::dead"), any(strangers).ip));
            default -> world.name(relay.name, List.of(World.ip("203.0.113.1"), relay.ip));
        }
        relay.reset();
        world.after(millis, () -> world.name(relay.name, List.of(relay.ip)));
    }

    private void dismiss(FakeRelay relay, long millis) {
        relay.say(new WireRecord.Goodbye(world.random.nextInt(8), millis / SECOND));
        // It may be read only after a pause or a stall, but by then the session has timed out.
        calmAt = Math.max(calmAt, world.now() + millis + 2 * MINUTE);
    }

    private void redirectInALoop(FakeRelay relay, long millis) {
        List<FakeRelay> loop = List.of(relay, any(strangers), any(strangers));
        for (FakeRelay each : loop) {
            List<RelayAddress> hints = new ArrayList<>(traps);
            loop.forEach(member -> hints.add(member.address));
            WireRecord redirect = new WireRecord.Redirect(world.between(0, 20), hints);
            each.say(redirect);
            greetWith(each, List.of(redirect), millis);
        }
    }

    private void greetOddly(FakeRelay relay, long millis) {
        List<RelayAddress> hints = new ArrayList<>(traps);
        for (int i = 0; i < 100; i++) {
            PublicKey key = PublicKey.parseUnchecked(Base64.getEncoder().encodeToString(world.random(32)));
            hints.add(new RelayAddress(new Endpoint("invented" + i, 1 + i), key));
        }
        WireRecord welcome = new WireRecord.Welcome(1);
        List<List<WireRecord>> greetings = List.of(
                List.of(),
                List.of(new WireRecord.Welcome(2)),
                List.of(welcome, new WireRecord.RateLimit(world.between(0, 300), world.between(0, 100))),
                List.of(welcome, new WireRecord.RateLimit(0xFFFF_FFFFL, 0xFFFF_FFFFL), welcome),
                List.of(new WireRecord.Other(0x33), welcome, new WireRecord.RelayList(hints)),
                List.of(welcome, new WireRecord.Other(0x90)));
        greetWith(relay, any(greetings), millis);
        relay.reset();
        world.after(millis, relay::reset);
    }

    private void greetWith(FakeRelay relay, List<WireRecord> greeting, long millis) {
        relay.greeting = greeting;
        world.after(millis, () -> relay.greeting = FakeRelay.usualGreeting());
    }

    private void upset(FakeReceiver receiver, long millis) {
        switch (world.random.nextInt(6)) {
            case 5 -> {
                receiver.doubles = true;
                world.after(millis, () -> receiver.doubles = false);
            }
            case 0 -> {
                receiver.unplug();
                world.after(millis, () -> receiver.plugged = true);
            }
            case 1 -> {
                receiver.silent = true;
                world.after(millis, () -> receiver.silent = false);
            }
            case 2 -> receiver.restart();
            // Off the millisecond, so that no counter is exactly 0 or all ones, which mean something else.
            case 3 -> receiver.setCounter(Reception.COUNTER_MASK - 5000 - 12_000 * world.between(0, 20_000));
            default -> receiver.setCounter(1000);
        }
    }

    private void upsetHost(long millis) {
        int kind = world.random.nextInt(4);
        world.clockStepped |= kind == 1 || kind == 2;
        switch (kind) {
            case 0 -> world.pause(Math.min(millis, HOUR));
            case 1 -> world.wallOffset = WALL_CLOCKS[world.random.nextInt(WALL_CLOCKS.length)] - world.now();
            case 2 -> world.wallOffset += world.between(-HOUR, HOUR);
            default -> {
                world.diskFull = true;
                world.after(millis, () -> world.diskFull = false);
            }
        }
    }

    private <T> T any(List<T> from) {
        return from.get(world.random.nextInt(from.size()));
    }
}

package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.PublicKey;

/** The outputs of one band, and the receptions that wait to be played on them. */
final class BandOutputs {
    /** A feeder counts as on time for this long after a punctual batch. A small budget's batches are 5 s apart. */
    private static final long ON_TIME_MILLIS = 6 * SECOND;

    /** This holds two seconds of 200,000 receptions a second. Past it, what waits leaves at once. */
    private static final long MAX_HELD_BYTES = 12 << 20;

    /** One feeder's way to the shared outputs, or to its own. */
    private static final class Route {
        final PublicKey feeder;
        final List<OutputPort> ports;
        final Playout playout;
        final SteadyDelay delay = new SteadyDelay();

        Route(PublicKey feeder, List<OutputPort> ports, boolean uat) {
            this.feeder = feeder;
            this.ports = ports;
            playout = new Playout(uat);
        }
    }

    private final boolean uat;
    private final List<OutputPort> sharedPorts = new ArrayList<>();
    private final Map<PublicKey, Route> ownRoutes = new HashMap<>();

    /** A route to the shared outputs exists only while receptions wait on it. */
    private final Map<PublicKey, Route> sharedRoutes = new HashMap<>();

    private final List<Route> waiting = new ArrayList<>();
    private final ByteBuffer scratch = ByteBuffer.allocate(DecoderFormat.MAX_BATCH_BYTES);
    private long heldBytes;
    private long dueAt = NEVER;

    // These fields say which feeder was last on time and when, and when any other feeder was.
    private @Nullable PublicKey onTime;
    private long onTimeAt = LONG_AGO;
    private long otherOnTimeAt = LONG_AGO;

    BandOutputs(boolean uat) {
        this.uat = uat;
    }

    /** Serves those of the ports that belong to this band. A port that stays keeps what waits for it, and its delay. */
    void use(List<OutputPort> ports) {
        sharedPorts.clear();
        ownRoutes.values().forEach(route -> route.ports.clear());
        for (OutputPort port : ports) {
            PublicKey feeder = port.setting().feeder();
            if (port.setting().uat() == uat) {
                (feeder == null
                                ? sharedPorts
                                : ownRoutes.computeIfAbsent(feeder, key -> new Route(key, new ArrayList<>(), uat))
                                        .ports)
                        .add(port);
            }
        }
        ownRoutes.values().removeIf(route -> route.ports.isEmpty());
    }

    void add(Arrival arrival, long now) {
        if (arrival.batch().count(uat) > 0) {
            addToShared(arrival, now);
            Route own = ownRoutes.get(arrival.batch().key());
            if (own != null && isWanted(arrival, arrival.isStale(), own.ports)) {
                long lastHeardAt = uat ? now - arrival.lagMillis() : arrival.lastHeardAt();
                long span = arrival.ages().spanMillis(uat);
                long delay = own.delay.next(span, now - lastHeardAt + span, now);
                queue(own, arrival, lastHeardAt + delay, SteadyDelay.TOLERANCE_MILLIS, now);
            }
        }
    }

    /** Hands what is due by {@code until} to the outputs, and returns when more will be due. */
    long play(long until, long now) {
        // It goes step by step, so that a turn that comes late still keeps the feeders in the order of hearing.
        while (dueAt <= until && dueAt != NEVER) {
            long step = dueAt;
            dueAt = NEVER;
            int stillWaiting = 0;
            for (int i = 0; i < waiting.size(); i++) {
                Route route = waiting.get(i);
                play(route, step, now);
                dueAt = Math.min(dueAt, route.playout.nextDueAt());
                if (route.playout.nextDueAt() != NEVER) {
                    waiting.set(stillWaiting++, route);
                } else {
                    sharedRoutes.remove(route.feeder, route);
                }
            }
            waiting.subList(stillWaiting, waiting.size()).clear();
        }
        return dueAt;
    }

    private void addToShared(Arrival arrival, long now) {
        PublicKey key = arrival.batch().key();
        boolean anotherIsOnTime = now - (key.equals(onTime) ? otherOnTimeAt : onTimeAt) <= ON_TIME_MILLIS;
        if (!arrival.isLate()) {
            otherOnTimeAt = key.equals(onTime) ? otherOnTimeAt : onTimeAt;
            onTime = key;
            onTimeAt = now;
        }
        if (isWanted(arrival, arrival.isStale() || (arrival.isLate() && anotherIsOnTime), sharedPorts)) {
            Route route = sharedRoutes.computeIfAbsent(key, each -> new Route(key, sharedPorts, uat));
            queue(route, arrival, now - arrival.lagMillis() + SteadyDelay.USUAL_MILLIS, NEVER, now);
        }
    }

    /** Returns whether a reader of these ports should get the batch. If not, its receptions are counted as unserved. */
    private boolean isWanted(Arrival arrival, boolean tooLate, List<OutputPort> ports) {
        for (OutputPort port : ports) {
            if (!tooLate && port.hasReader()) {
                return true;
            }
        }
        ports.forEach(port -> port.countUnserved(arrival.batch().count(uat), tooLate));
        return false;
    }

    private void queue(Route route, Arrival arrival, long lastTurn, long toleranceMillis, long now) {
        if (!waiting.contains(route)) {
            waiting.add(route);
        }
        heldBytes -= route.playout.heldBytes();
        int leftOut = route.playout.add(arrival, lastTurn, toleranceMillis, scratch, now);
        heldBytes += route.playout.heldBytes();
        route.ports.forEach(port -> port.countUnserved(leftOut, true));
        dueAt = Math.min(dueAt, Math.max(now + 1, Math.min(route.playout.nextDueAt(), now + SECOND)));
        if (heldBytes > MAX_HELD_BYTES) {
            play(route, NEVER, now);
        }
    }

    private void play(Route route, long until, long now) {
        for (Playout.Slice slice = route.playout.take(until); slice != null; slice = route.playout.take(until)) {
            heldBytes -= slice.heldBytes();
            for (int i = 0; i < route.ports.size(); i++) {
                route.ports.get(i).queue(route.feeder, slice, now);
            }
        }
    }
}

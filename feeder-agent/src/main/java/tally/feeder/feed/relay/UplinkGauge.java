package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.net.Timers;

/**
 * Finds out whether the uplink to one relay is too narrow for the feed, and how many bytes a second keep the picture
 * live. It first asks for half of what the uplink carries, until the queue has gone. Then it asks for more and more,
 * until a queue forms again.
 */
final class UplinkGauge {
    /** The rate of an uplink that is not narrow. */
    static final long WIDE = Long.MAX_VALUE;

    /** One window spans a lossy uplink's pauses. Three windows in a row outlast a slow start. */
    private static final int WINDOW_SECONDS = Throughput.MAX_SECONDS / 3;

    private static final int RECENT_SECONDS = 4;
    /** Of two rates, one is clearly the lower if it is below this share of the other. */
    private static final double CLEARLY_LESS = 0.85;
    /** This rate has room for a batch with a few positions. */
    private static final long MIN_RATE = 300;

    // Each second of probing multiplies the rate: gently near the known capacity, and faster once that has proved out
    // of date.
    private static final double SLOW_GROWTH = 1.05;
    private static final double FAST_GROWTH = 1.15;
    private static final int SLOW_SECONDS = 20;
    /** The uplink is wide again when it has formed no queue for this long, at a rate far above the feed's. */
    private static final int CALM_SECONDS = 60;

    private static final int FAR_ABOVE = 3;

    private enum State {
        WATCHING,
        DRAINING,
        PROBING
    }

    private final Throughput throughput = new Throughput();
    private State state = State.WATCHING;
    private int secondsInState;
    private double capacity;
    private double rate;
    private long leastLag;

    private boolean hasOldQueue;

    /** Returns the bytes a second that the feed may take, or {@link #WIDE}. */
    long rate() {
        return state == State.WATCHING ? WIDE : Math.max(MIN_RATE, (long) rate);
    }

    /** Returns how long a narrow uplink takes for this many bytes. */
    long millisFor(long bytes) {
        return (long) (bytes * SECOND / Math.max(1, capacity));
    }

    /**
     * Returns true once, when the feed is thinned to a rate that this uplink carries and unthinned batches still wait
     * for it.
     */
    boolean takeOldQueue(long thinnedTo) {
        boolean take = hasOldQueue && thinnedTo <= 2 * rate();
        hasOldQueue &= !take;
        return take;
    }

    /**
     * Discards the measurement. An outage is no narrow uplink, and what was measured before it says nothing of the
     * time after.
     */
    void forget() {
        throughput.clear();
        hasOldQueue = false;
        state = State.WATCHING;
    }

    void sessionFailed(Problem why) {
        if (why.kind() == ProblemKind.TOO_SLOW) {
            carryOver(true);
        } else {
            forget();
        }
    }

    /**
     * Keeps the verdict for the next session. The feeder itself has ended this one to be rid of its queue, so the
     * uplink is still the same.
     */
    void carryOver(boolean queueRemains) {
        throughput.clear();
        hasOldQueue = queueRemains && state != State.WATCHING;
    }

    /** Takes the totals so far of the bytes that were carried, sealed, and thinned out for the uplink. */
    void update(long carriedBytes, long sealedBytes, long refusedBytes, BacklogCursor cursor, long now) {
        if (throughput.sample(carriedBytes, sealedBytes, refusedBytes, now) && throughput.seconds() > 0) {
            long lag = cursor.lag(now);
            if (cursor.archives() && carriesWholeFeed()) {
                // An archive loses nothing by being behind, so its backlog is no reason to go on thinning.
                state = State.WATCHING;
            }
            secondsInState++;
            switch (state) {
                case WATCHING -> watch(lag, !cursor.archives() && lag > Timers.MAX_BATCH_AGE_MILLIS);
                case DRAINING -> drain(lag);
                case PROBING -> probe(lag);
            }
        }
    }

    private boolean carriesWholeFeed() {
        return throughput.seconds() >= WINDOW_SECONDS
                && throughput.carried(WINDOW_SECONDS, 0) > throughput.unthinned(WINDOW_SECONDS, 0);
    }

    /** {@code losing} says that batches are expiring unsent. */
    private void watch(long lag, boolean losing) {
        if ((lag > Timers.NARROW_MILLIS && isFallingBack(3)) || (losing && isFallingBack(1))) {
            beginDraining(throughput.carried(WINDOW_SECONDS, 0));
            hasOldQueue = true;
        }
    }

    private boolean isFallingBack(int windows) {
        boolean falling = throughput.seconds() >= windows * WINDOW_SECONDS;
        for (int newer = 0; falling && newer < windows * WINDOW_SECONDS; newer += WINDOW_SECONDS) {
            int older = newer + WINDOW_SECONDS;
            falling = throughput.carried(older, newer) < throughput.sealed(older, newer);
        }
        return falling;
    }

    private void beginDraining(double carried) {
        state = State.DRAINING;
        secondsInState = 0;
        capacity = carried;
        rate = capacity / 2;
    }

    private void drain(long lag) {
        if (lag <= Timers.LIVE_MILLIS) {
            beginProbing(lag);
        } else if (Math.min(secondsInState, throughput.seconds()) >= RECENT_SECONDS) {
            double carried = recentlyCarried();
            double sealed = recentlySealed();
            if (carried < CLEARLY_LESS * sealed || CLEARLY_LESS * sealed > rate()) {
                // The uplink has narrowed further, or another relay's uplink decides the feed's rate.
                beginDraining(carried);
            } else if (sealed < CLEARLY_LESS * carried) {
                beginDraining(Math.max(capacity, carried));
            } else {
                // The queue no longer shrinks, so the lag that is left is the uplink's own.
                beginProbing(lag);
            }
        }
    }

    private void beginProbing(long lag) {
        state = State.PROBING;
        secondsInState = 0;
        leastLag = lag;
        hasOldQueue = false;
        rate = Math.max(CLEARLY_LESS * capacity, recentlySealed());
    }

    private void probe(long lag) {
        leastLag = Math.min(leastLag, lag);
        if (lag > leastLag + Timers.QUEUE_MILLIS) {
            beginDraining(recentlyCarried());
        } else if (rate <= FAR_ABOVE * recentlySealed()) {
            rate *= secondsInState <= SLOW_SECONDS ? SLOW_GROWTH : FAST_GROWTH;
        } else if (secondsInState >= CALM_SECONDS) {
            state = State.WATCHING;
        }
    }

    private double recentlyCarried() {
        return throughput.carried(Math.min(RECENT_SECONDS, throughput.seconds()), 0);
    }

    private double recentlySealed() {
        return throughput.sealed(Math.min(RECENT_SECONDS, throughput.seconds()), 0);
    }
}

package tally.feeder.relay;

import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.limit.Timers;

/**
 * Finds out whether one relay's line is too narrow for the feed, and how many bytes a second keep the picture live on it.
 * It first asks for half of what the line carries, until the queue has gone, and then for ever more, until one forms again.
 */
final class LineGauge {
    /** The rate of a line that is not narrow. */
    static final long WIDE = Long.MAX_VALUE;

    /** Long enough to span a lossy line's pauses. Three in a row outlast a slow start. */
    private static final int WINDOW_SECONDS = Throughput.MAX_SECONDS / 3;

    private static final int RECENT_SECONDS = 4;
    /** Of two rates, one is clearly the lower if it is below this share of the other. */
    private static final double CLEARLY_LESS = 0.85;
    /** Room for a batch with a few positions. */
    private static final long MIN_RATE = 300;

    // Each second of probing adds this much: little near the known capacity, and much once that has proved out of date.
    private static final double SLOW_GROWTH = 1.05;
    private static final double FAST_GROWTH = 1.15;
    private static final int SLOW_SECONDS = 20;
    /** The line is wide again when it has formed no queue for this long, at a rate far above the feed's. */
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

    /** In bytes of the stream a second, or {@link #WIDE}. */
    long rate() {
        return state == State.WATCHING ? WIDE : Math.max(MIN_RATE, (long) rate);
    }

    /** How long the line takes for this many bytes. Only for a narrow one. */
    long millisFor(long bytes) {
        return (long) (bytes * SECOND / Math.max(1, capacity));
    }

    /** True once when the feed is thinned to a rate that this line carries, and unthinned batches still wait for it. */
    boolean takeOldQueue(long thinnedTo) {
        boolean take = hasOldQueue && thinnedTo <= 2 * rate();
        hasOldQueue &= !take;
        return take;
    }

    /** An outage is no narrow line, and what was measured before it says nothing of the time after. */
    void forget() {
        throughput.clear();
        hasOldQueue = false;
        state = State.WATCHING;
    }

    /** The feeder itself has ended a session that worked, to be rid of its queue. The line is still the same. */
    void carryOver(boolean queueRemains) {
        throughput.clear();
        hasOldQueue = queueRemains && state != State.WATCHING;
    }

    /** {@code losing} says that batches are expiring unsent. The bytes are totals. */
    void update(long carriedBytes, long sealedBytes, long lag, boolean losing, long now) {
        if (throughput.sample(carriedBytes, sealedBytes, now) && throughput.seconds() > 0) {
            secondsInState++;
            switch (state) {
                case WATCHING -> watch(lag, losing);
                case DRAINING -> drain(lag);
                case PROBING -> probe(lag);
            }
        }
    }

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
                // The line has narrowed further, or another relay's decides the feed.
                beginDraining(carried);
            } else if (sealed < CLEARLY_LESS * carried) {
                beginDraining(Math.max(capacity, carried));
            } else {
                // The queue no longer shrinks, so the lag that is left is the line's own.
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

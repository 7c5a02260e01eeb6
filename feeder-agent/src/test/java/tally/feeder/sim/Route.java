package tally.feeder.sim;

import static tally.feeder.runtime.Millis.SECOND;

/** The network between the feeder and one relay. */
public final class Route {
    /** After these times Linux repeats a SYN. */
    private static final long[] SYN_MILLIS = {0, 1000, 3000, 7000};

    /** Every packet is lost. */
    boolean down;
    /** Whether a forgotten connection's packets are answered with a reset, and not dropped. */
    public boolean resetsForgotten;
    /** Towards the relay; 0 is no limit. */
    public int bytesPerSecond;

    public long roundTripMillis = 30;

    /** How much the queue before that bottleneck holds. */
    long queueMillis = SECOND;

    /** What somebody else's upload adds to every packet's wait. */
    public long bloatMillis;

    private double freeAt;

    /** What a provider would bill. */
    public long uplinkBytes;

    boolean isFull(long now) {
        return bytesPerSecond > 0 && freeAt - now > queueMillis;
    }

    /** Returns when a packet has passed the bottleneck. The whole round trip is left to its acknowledgement. */
    long enqueue(int bytes, long now) {
        freeAt = bytesPerSecond == 0 ? now : Math.max(freeAt, now) + (bytes + 52.0) * SECOND / bytesPerSecond;
        return (long) freeAt + bloatMillis;
    }

    void carry(int bytes) {
        uplinkBytes += bytes + 104L * ((bytes + 1447) / 1448);
    }

    /** Runs {@code arrival} when one of a connection's SYNs gets through. */
    void dial(World world, Pipe pipe, Runnable arrival) {
        uplinkBytes += 600;
        dial(world, pipe, arrival, 0);
    }

    private void dial(World world, Pipe pipe, Runnable arrival, int attempt) {
        if (!down && !pipe.closed) {
            pipe.routeOver(this);
            world.after(
                    Math.max(0, roundTripMillis - 30 + Math.max(0, (long) freeAt - world.now()) + bloatMillis),
                    arrival);
        } else if (attempt + 1 < SYN_MILLIS.length) {
            world.after(SYN_MILLIS[attempt + 1] - SYN_MILLIS[attempt], () -> dial(world, pipe, arrival, attempt + 1));
        }
    }
}

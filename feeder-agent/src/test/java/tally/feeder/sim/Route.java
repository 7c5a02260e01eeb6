package tally.feeder.sim;

/** The network between the feeder and one relay. */
final class Route {
    /** After these times Linux repeats a SYN. */
    private static final long[] SYN_MILLIS = {0, 1000, 3000, 7000};

    /** Every packet is lost. */
    boolean down;
    /** Whether a forgotten connection's packets are answered with a reset, and not dropped. */
    boolean resetsForgotten;
    /** Towards the relay; 0 is no limit. */
    int bytesPerSecond;

    long roundTripMillis = 30;

    /** What a provider would bill. */
    long lineBytes;

    void carry(int bytes) {
        lineBytes += bytes + 104L * ((bytes + 1447) / 1448);
    }

    /** Runs {@code arrival} when one of a connection's SYNs gets through. */
    void dial(World world, Pipe pipe, Runnable arrival) {
        lineBytes += 600;
        dial(world, pipe, arrival, 0);
    }

    private void dial(World world, Pipe pipe, Runnable arrival, int attempt) {
        if (!down && !pipe.closed) {
            pipe.routeOver(this);
            arrival.run();
        } else if (attempt + 1 < SYN_MILLIS.length) {
            world.after(SYN_MILLIS[attempt + 1] - SYN_MILLIS[attempt], () -> dial(world, pipe, arrival, attempt + 1));
        }
    }
}

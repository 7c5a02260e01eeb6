package tally.feeder.sim;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.SplittableRandom;

/**
 * A line as owners have them, drawn from a seed: long, with little room to spare, and with one outage, regular ones, or
 * a queue that somebody else fills.
 */
public record OwnersUplink(
        int perSecond,
        long roundTripMillis,
        double capacity,
        long queueMillis,
        long downMillis,
        long everyMillis,
        long bloatMillis) {
    public static final long MILLIS = 3 * MINUTE;
    private static final long FAULTS_FROM = 20 * SECOND;
    private static final long FAULTS_UNTIL = MILLIS - 40 * SECOND;

    public static OwnersUplink draw(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int kind = (int) (seed % 3);
        long down = kind == 2 ? 0 : random.nextLong(2 * SECOND, (kind == 0 ? 20 : 10) * SECOND);
        return new OwnersUplink(
                random.nextBoolean() ? 200 : random.nextInt(20, 1200),
                random.nextLong(20, 900),
                random.nextDouble(1.2, kind == 1 ? 6 : 3),
                random.nextLong(300, 3000),
                down,
                kind == 1 ? down + random.nextLong(6 * SECOND, 20 * SECOND) : MILLIS,
                kind == 2 ? random.nextLong(2 * SECOND, 14 * SECOND) : 0);
    }

    int bytesOfASecond() {
        return 24 * perSecond + 186;
    }

    /** Makes the route this line from now on. */
    public void lay(World world, Route route) {
        route.roundTripMillis = roundTripMillis;
        route.queueMillis = queueMillis;
        route.bytesPerSecond = (int) (capacity * (bytesOfASecond() + 52 * (bytesOfASecond() / 1448 + 1)));
        for (long at = FAULTS_FROM; at < FAULTS_UNTIL && downMillis > 0; at += everyMillis) {
            world.after(at, () -> route.down = true);
            world.after(at + downMillis, () -> route.down = false);
        }
        for (long filled = 0; filled <= bloatMillis; filled += SECOND / 2) {
            long millis = filled;
            world.after(FAULTS_FROM + filled, () -> route.bloatMillis = millis);
        }
        world.after(FAULTS_UNTIL, () -> route.bloatMillis = 0);
    }

    /** The control: how late one plain TCP connection delivers the latest second of the same feed. */
    public long plainDelayMillis() {
        World world = new World(0);
        Route route = new Route();
        lay(world, route);
        long[] arrived = {0};
        TcpSender tcp = new TcpSender(world, route, new TcpSender.Peer() {
            @Override
            public int room() {
                // What the relay's burst lets be on the way, in whole batches.
                return 128 * 1024 - bytesOfASecond() - (int) (bytesOfASecond() * roundTripMillis / SECOND);
            }

            @Override
            public void arrive(int bytes) {
                arrived[0] += bytes;
            }

            @Override
            public boolean isCut() {
                return route.down;
            }
        });
        world.add(tcp::transmit);
        long latest = 0;
        for (long second = 0; second < MILLIS / SECOND; second++) {
            tcp.written += bytesOfASecond();
            world.await((second + 1) * SECOND);
            latest = Math.max(latest, world.now() - arrived[0] / bytesOfASecond() * SECOND);
        }
        return latest;
    }
}

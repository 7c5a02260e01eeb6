package tally.feeder.sim;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;

/**
 * The sending side of a TCP connection over a {@link Route}: a congestion window that starts small, doubles each round
 * trip and then grows slowly, and retransmissions that come ever more rarely.
 */
final class TcpSender {
    static final int SEGMENT = 1448;
    private static final int FIRST_WINDOW = 10 * SEGMENT;
    private static final long MIN_TIMEOUT_MILLIS = 200;

    /** The other end. */
    interface Peer {
        /** Its receive window. */
        int room();

        void arrive(int bytes);

        /** Whether this connection's packets are lost. */
        boolean isCut();

        /** A packet of a connection that is cut has been sent. */
        default void probed() {}
    }

    private final World world;
    private final Route route;
    private final Peer peer;
    private long sent;
    private long delivered;
    private double window = FIRST_WINDOW;
    private double threshold = Double.MAX_VALUE;
    private long reducedUpTo;
    private long lastArrivalAt;
    private long timeoutAt = NEVER;
    private int timeouts;
    long written;
    long acknowledged;
    int retransmissions;

    TcpSender(World world, Route route, Peer peer) {
        this.world = world;
        this.route = route;
        this.peer = peer;
    }

    /** Sends what the windows allow, and returns when it next would without an acknowledgement. */
    long transmit(long now) {
        if (now >= timeoutAt) {
            timeOut();
        }
        while (true) {
            long inFlight = sent - acknowledged;
            long room = Math.min((long) window - inFlight, peer.room() - (sent - delivered));
            int count = (int) Math.min(written - sent, route.bytesPerSecond == 0 ? room : Math.min(room, SEGMENT));
            if (count <= 0) {
                break;
            } else if (route.isFull(now)) {
                overflow();
                return Math.min(timeoutAt, now + 100);
            }
            send(count, now);
        }
        return timeoutAt;
    }

    private void send(int count, long now) {
        long from = sent;
        long upTo = sent + count;
        sent = upTo;
        if (peer.isCut()) {
            peer.probed();
            lose(now);
            return;
        }
        lastArrivalAt = Math.max(lastArrivalAt, route.enqueue(count, now));
        if (lastArrivalAt <= now) {
            arrive(from, upTo);
        } else {
            world.after(lastArrivalAt - now, () -> arrive(from, upTo));
        }
    }

    private void arrive(long from, long upTo) {
        if (from > delivered) {
            lose(world.now());
            return;
        }
        peer.arrive((int) Math.max(0, upTo - delivered));
        delivered = Math.max(delivered, upTo);
        long confirmed = delivered;
        world.after(route.roundTripMillis, () -> acknowledge(confirmed));
    }

    private void acknowledge(long upTo) {
        if (peer.isCut()) {
            lose(world.now());
        } else if (upTo > acknowledged) {
            long fresh = upTo - acknowledged;
            // Linux lets the window grow only while it is used. CUBIC then adds about a twentieth in a round trip.
            if (written - acknowledged > window / 2) {
                window += window < threshold ? fresh : fresh * Math.max(0.05, SEGMENT / window);
            }
            acknowledged = upTo;
            sent = Math.max(sent, upTo);
            timeouts = 0;
            timeoutAt = acknowledged == sent ? NEVER : timeoutAt;
        }
    }

    /** Only a loss starts the timer, so this TCP never times out by mistake. */
    private void lose(long now) {
        timeoutAt = Math.min(
                timeoutAt,
                now + Math.min(2 * MINUTE, MIN_TIMEOUT_MILLIS + route.roundTripMillis << Math.min(timeouts, 10)));
    }

    private void timeOut() {
        timeoutAt = NEVER;
        if (sent > acknowledged) {
            threshold = timeouts++ == 0 ? Math.max(2 * SEGMENT, 0.7 * window) : threshold;
            window = SEGMENT;
            repeat(Math.min(SEGMENT, sent - acknowledged));
            sent = acknowledged;
        }
    }

    /** A full queue costs one segment, which selective acknowledgements mend at once, and shrinks the window. */
    private void overflow() {
        if (acknowledged >= reducedUpTo && sent > acknowledged) {
            reducedUpTo = sent;
            window = Math.max(2 * SEGMENT, 0.7 * window);
            threshold = window;
            repeat(SEGMENT);
        }
    }

    private void repeat(long bytes) {
        retransmissions++;
        route.uplinkBytes += bytes + 52;
    }
}

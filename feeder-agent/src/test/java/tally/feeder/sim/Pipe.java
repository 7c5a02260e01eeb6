package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import tally.feeder.host.Link;
import tally.feeder.host.SerialLink;

/**
 * A simulated connection. The feeder holds it as a link, and a fake peer works the other end. Given a {@link Route}, it
 * behaves as TCP does: what is written waits in the kernel, is retransmitted ever more rarely, and is acknowledged later.
 */
final class Pipe implements SerialLink {
    private final World world;

    /** Both are kept ready for filling. */
    private ByteBuffer toFeeder = ByteBuffer.allocate(0);

    private ByteBuffer toPeer = ByteBuffer.allocate(0);
    private static final int SEND_BUFFER = 128 * 1024;
    private static final long FIRST_RETRANSMISSION_MILLIS = 200;

    private ByteBuffer kernel = ByteBuffer.allocate(0);
    private Route route;
    private long written;
    private long delivered;
    private long acknowledged;
    private long transmitAt;
    private int retransmissions;
    private boolean acknowledgementLost;
    private long retransmissionMillis = FIRST_RETRANSMISSION_MILLIS;
    /** A router on the way has lost this connection's state. */
    boolean forgotten;

    private boolean connected;
    private boolean ended;
    private IOException failure;
    private boolean wakeOnRead;
    private boolean wakeOnWrite;

    Speed speed;
    int mostPerWrite = Integer.MAX_VALUE;
    long bytesRead;
    long bytesOffered;
    boolean outputEnded;
    boolean closed;

    Pipe(World world) {
        this.world = world;
    }

    void accept(int roomToFeeder, int roomToPeer) {
        toFeeder = ByteBuffer.allocate(roomToFeeder);
        toPeer = ByteBuffer.allocate(roomToPeer);
        connected = true;
        world.wake();
    }

    void routeOver(Route way) {
        route = way;
        kernel = ByteBuffer.allocate(SEND_BUFFER);
    }

    boolean isCut() {
        return forgotten || (route != null && route.down);
    }

    /** Moves bytes from the feeder's kernel to the peer's, and returns when it next would. */
    long transmit(long now) {
        if (acknowledged == written || failure != null) {
            return NEVER;
        } else if (now < transmitAt) {
            return transmitAt;
        } else if (isCut()) {
            if (!route.down && route.resetsForgotten) {
                breakWith(new IOException("Connection reset"));
            }
            retransmissions++;
            route.lineBytes += Math.min(1448, unacknowledged()) + 52;
            transmitAt = now + retransmissionMillis;
            retransmissionMillis = Math.min(2 * MINUTE, 2 * retransmissionMillis);
            return transmitAt;
        }
        retransmissionMillis = FIRST_RETRANSMISSION_MILLIS;
        int count = drain(
                kernel, toPeer, route.bytesPerSecond == 0 ? Integer.MAX_VALUE : Math.max(1, route.bytesPerSecond / 4));
        delivered += count;
        transmitAt = count == 0 ? now : now + (route.bytesPerSecond == 0 ? 0 : count * SECOND / route.bytesPerSecond);
        long upTo = delivered;
        if (upTo > acknowledged && (count > 0 || acknowledgementLost)) {
            acknowledgementLost = false;
            world.after(route.roundTripMillis, () -> {
                acknowledgementLost = isCut();
                acknowledged = isCut() ? acknowledged : Math.max(acknowledged, upTo);
            });
        }
        return count > 0 && kernel.position() > 0 ? transmitAt : NEVER;
    }

    /** The peer's end as a link, for the real sink. */
    Link peerEnd() {
        return new Link() {
            @Override
            public boolean isConnected() {
                return true;
            }

            @Override
            public int read(ByteBuffer into) throws IOException {
                int count = take(into, Integer.MAX_VALUE);
                if (count == 0 && !isCut() && (isOver() || outputEnded)) {
                    throw new EOFException();
                }
                return count;
            }

            @Override
            public void write(ByteBuffer from) {
                offer(from, isCut() ? 0 : Integer.MAX_VALUE);
            }

            @Override
            public void wakeWhen(boolean readable, boolean writable) {}

            @Override
            public void endOutput() {}

            @Override
            public String peer() {
                return "the feeder";
            }

            @Override
            public void close() {
                ended |= !isCut();
            }
        };
    }

    @Override
    public int unacknowledged() {
        return (int) (written - acknowledged);
    }

    @Override
    public int retransmissions() {
        return retransmissions;
    }

    @Override
    public void reset() {
        kernel.clear();
        close();
    }

    /** Whatever is still on its way is lost. */
    void breakWith(IOException cause) {
        failure = cause;
        if (!connected) {
            world.wake();
        }
    }

    /** Whatever is still on its way arrives first. */
    void end() {
        ended = true;
    }

    boolean isOver() {
        // After a plain close, the kernel goes on delivering.
        return (closed && (kernel.position() == 0 || forgotten)) || ended || failure != null;
    }

    int room() {
        return toFeeder.remaining();
    }

    int offer(ByteBuffer from, int most) {
        int count = move(from, toFeeder, most);
        bytesOffered += count;
        if (route != null) {
            route.carry(count);
        }
        return count;
    }

    int take(ByteBuffer into, int most) {
        return drain(toPeer, into, most);
    }

    boolean hasOutput() {
        return toPeer.position() > 0;
    }

    boolean wouldWake() {
        boolean readable = toFeeder.position() > 0 || ended || failure != null;
        return (wakeOnRead && readable)
                || (wakeOnWrite
                        && ((route == null ? toPeer.hasRemaining() : unacknowledged() < SEND_BUFFER)
                                || failure != null));
    }

    @Override
    public boolean isConnected() throws IOException {
        if (failure != null && !connected) {
            throw failure;
        }
        return connected;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        requireUsable();
        int count = drain(toFeeder, into, Integer.MAX_VALUE);
        if (count == 0 && ended) {
            throw new EOFException("it closed the connection");
        }
        bytesRead += count;
        return count;
    }

    @Override
    public void write(ByteBuffer from) throws IOException {
        requireUsable();
        if (outputEnded) {
            throw new IOException("Broken pipe");
        }
        if (route == null) {
            move(from, toPeer, mostPerWrite);
        } else {
            int count = move(from, kernel, Math.min(mostPerWrite, SEND_BUFFER - unacknowledged()));
            written += count;
            route.carry(count);
        }
    }

    @Override
    public void wakeWhen(boolean readable, boolean writable) {
        wakeOnRead = readable;
        wakeOnWrite = writable;
    }

    @Override
    public void endOutput() {
        outputEnded = true;
    }

    @Override
    public void failIfShared() {}

    @Override
    public void tune(Speed wanted) {
        speed = wanted;
    }

    @Override
    public String peer() {
        return "a simulated peer";
    }

    @Override
    public void close() {
        closed = true;
        world.open.remove(this);
    }

    private void requireUsable() throws IOException {
        assertTrue(connected && !closed, "a link was used while it was not open");
        if (failure != null) {
            throw failure;
        }
    }

    private static int drain(ByteBuffer queue, ByteBuffer into, int most) {
        if (queue.position() == 0) {
            return 0;
        }
        int count = move(queue.flip(), into, most);
        queue.compact();
        return count;
    }

    private static int move(ByteBuffer from, ByteBuffer to, int most) {
        int count = Math.min(most, Math.min(from.remaining(), to.remaining()));
        to.put(from.array(), from.position(), count);
        from.position(from.position() + count);
        return count;
    }
}

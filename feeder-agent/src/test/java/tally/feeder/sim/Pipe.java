package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.NEVER;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.SerialLink;

/**
 * A simulated connection. The feeder holds it as a link, and a fake peer works the other end. Given a {@link Route}, it
 * behaves as TCP does: what is written waits in the kernel for a {@link TcpSender}.
 */
public final class Pipe implements SerialLink, TcpSender.Peer {
    private final World world;

    /** Both are kept ready for filling. */
    private ByteBuffer toFeeder = ByteBuffer.allocate(0);

    private ByteBuffer toPeer = ByteBuffer.allocate(0);
    private static final int SEND_BUFFER = 300 * 1024;

    private ByteBuffer kernel = ByteBuffer.allocate(0);
    private Route route;
    private TcpSender tcp;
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

    public void accept(int roomToFeeder, int roomToPeer) {
        toFeeder = ByteBuffer.allocate(roomToFeeder);
        toPeer = ByteBuffer.allocate(roomToPeer);
        connected = true;
        world.wake();
    }

    void routeOver(Route way) {
        route = way;
        tcp = new TcpSender(world, way, this);
    }

    @Override
    public int room() {
        return toPeer.remaining();
    }

    @Override
    public void arrive(int bytes) {
        drain(kernel, toPeer, failure == null ? bytes : 0);
    }

    @Override
    public void probed() {
        if (!route.down && route.resetsForgotten) {
            breakWith(new IOException("Connection reset"));
        }
    }

    @Override
    public boolean isCut() {
        return forgotten || (route != null && route.down);
    }

    /** Moves bytes from the feeder's kernel to the peer's, and returns when it next would. */
    long transmit(long now) {
        return failure != null ? NEVER : tcp.transmit(now);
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
        return (int) (tcp.written - tcp.acknowledged);
    }

    @Override
    public int retransmissions() {
        return tcp.retransmissions;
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

    int roomToFeeder() {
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
            int count = Math.min(from.remaining(), Math.min(mostPerWrite, SEND_BUFFER - unacknowledged()));
            if (kernel.remaining() < count) {
                kernel = ByteBuffer.allocate(2 * (kernel.position() + count)).put(kernel.flip());
            }
            move(from, kernel, count);
            tcp.written += count;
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
        assertTrue(connected, "a link was used while it was not open");
        assertFalse(closed, "a link was used while it was not open");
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

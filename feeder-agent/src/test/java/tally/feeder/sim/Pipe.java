package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import tally.feeder.host.SerialLink;

/** A simulated connection. The feeder holds it as a link, and a fake peer works the other end. */
final class Pipe implements SerialLink {
    private final World world;

    /** Both are kept ready for filling. */
    private ByteBuffer toFeeder = ByteBuffer.allocate(0);

    private ByteBuffer toPeer = ByteBuffer.allocate(0);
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
        return closed || ended || failure != null;
    }

    int room() {
        return toFeeder.remaining();
    }

    int offer(ByteBuffer from, int most) {
        int count = move(from, toFeeder, most);
        bytesOffered += count;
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
        return (wakeOnRead && readable) || (wakeOnWrite && (toPeer.hasRemaining() || failure != null));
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
        move(from, toPeer, mostPerWrite);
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

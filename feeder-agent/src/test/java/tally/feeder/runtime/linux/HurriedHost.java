package tally.feeder.runtime.linux;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.slf4j.event.Level;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Pending;
import tally.feeder.runtime.loop.SerialLink;

/** The real host, with real sockets and threads, but a clock that jumps to each deadline. */
public final class HurriedHost implements Host, Closeable {
    public final List<String> log = new ArrayList<>();
    private final LinuxHost real = new LinuxHost((level, line) -> log.add(line));
    private long now;
    /** The most that one turn moves the clock. */
    public long stepMillis = 10;

    public HurriedHost() throws IOException {}

    /** Gives turns until the condition holds. Real time passes only while the kernel or a helper is awaited. */
    public void runUntil(BooleanSupplier condition, LongSupplier turn) {
        long giveUpAt = real.now() + 30 * SECOND;
        while (!condition.getAsBoolean()) {
            assertTrue(real.now() < giveUpAt, () -> "the condition never held; the log: " + log);
            real.await(real.now() + 2);
            now = Math.max(now, Math.min(turn.getAsLong(), now + stepMillis));
        }
    }

    /** Moves the clock, and wakes nobody. */
    public void skip(long millis) {
        now += millis;
    }

    @Override
    public void await(long deadline) {
        real.await(0);
        now = Math.max(now, deadline);
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public long wallMillis() {
        return 1_798_761_600_000L + now;
    }

    @Override
    public byte[] random(int count) {
        return real.random(count);
    }

    @Override
    public ByteBuffer allocate(int bytes) {
        return real.allocate(bytes);
    }

    @Override
    public void free(ByteBuffer memory) {
        real.free(memory);
    }

    @Override
    public Pending<List<InetAddress>> resolve(String name) {
        return real.resolve(name);
    }

    @Override
    public Link connect(InetSocketAddress address, Link.Purpose purpose) throws IOException {
        return real.connect(address, purpose);
    }

    @Override
    public Listener listen(SocketAddress address) throws IOException {
        return real.listen(address);
    }

    @Override
    public SerialLink openSerial(String path, SerialLink.Speed speed) {
        return real.openSerial(path, speed);
    }

    @Override
    public Pending<Path> save(Path file, String text) {
        return real.save(file, text);
    }

    @Override
    public Pending<Path> publish(Path file, String text) {
        return real.publish(file, text);
    }

    @Override
    public boolean stopRequested() {
        return false;
    }

    @Override
    public boolean blockingCallsAdvance() {
        return real.blockingCallsAdvance();
    }

    @Override
    public void notifySystemd(String state) {}

    @Override
    public void log(Level level, String line) {
        real.log(level, line);
    }

    @Override
    public void close() throws IOException {
        real.close();
    }
}

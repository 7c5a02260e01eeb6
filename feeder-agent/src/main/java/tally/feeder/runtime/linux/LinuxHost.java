package tally.feeder.runtime.linux;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.security.Security;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Pending;
import tally.feeder.runtime.loop.SerialLink;

/** The real host: one selector, and helper threads for the calls that must block. */
public final class LinuxHost implements Host, Closeable {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private static final long FLUSH_TIMEOUT_MILLIS = 300;

    private final Selector selector;
    private final Consumer<SelectionKey> markReady = LinuxHost::markReady;
    private final SecureRandom random = new SecureRandom();
    private final long origin = System.nanoTime();
    private final BlockingCalls helpers;
    private final BiConsumer<Level, String> log;
    private final @Nullable Consumer<String> supervisor;
    private @Nullable LogQueue logQueue;
    private volatile boolean stopRequested;

    /** Logs to standard error. */
    public LinuxHost() throws IOException {
        this(new LogQueue(new Log()::write));
    }

    private LinuxHost(LogQueue queue) throws IOException {
        this(queue::add);
        logQueue = queue;
    }

    public LinuxHost(BiConsumer<Level, String> log) throws IOException {
        this.log = log;
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        selector = Selector.open();
        helpers = new BlockingCalls(selector::wakeup);
        String notifySocket = System.getenv("NOTIFY_SOCKET");
        String heartbeat = System.getProperty("tally.heartbeat");
        if (heartbeat != null) {
            supervisor = new Heartbeat(heartbeat)::tell;
        } else {
            supervisor = notifySocket == null ? null : new Systemd(notifySocket)::tell;
        }
    }

    /** Returns a host for a command that prints its own findings. */
    public static LinuxHost withoutLog() throws IOException {
        return new LinuxHost((level, line) -> {});
    }

    /** Also closes every socket that is still open. */
    @Override
    public void close() throws IOException {
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
        if (logQueue != null) {
            logQueue.flush(FLUSH_TIMEOUT_MILLIS);
        }
    }

    private static void markReady(SelectionKey key) {
        ((Runnable) key.attachment()).run();
    }

    void wake() {
        selector.wakeup();
    }

    /** May be called from any thread. */
    public void requestStop() {
        stopRequested = true;
        selector.wakeup();
    }

    @Override
    public long now() {
        return (System.nanoTime() - origin) / NANOS_PER_MILLI;
    }

    @Override
    public long wallMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public byte[] random(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    @Override
    public ByteBuffer allocate(int bytes) {
        return MappedMemory.allocate(bytes);
    }

    @Override
    public void free(ByteBuffer memory) {
        MappedMemory.free(memory);
    }

    @Override
    public Pending<List<InetAddress>> resolve(String name) {
        return helpers.resolve(name);
    }

    @Override
    public Link connect(InetSocketAddress address, Link.Purpose purpose) throws IOException {
        return SocketLink.connect(selector, address, purpose);
    }

    @Override
    public Listener listen(SocketAddress address) throws IOException {
        return new SocketListener(selector, address);
    }

    @Override
    public SerialLink openSerial(String path, SerialLink.Speed speed) {
        return SerialDevice.open(helpers, path, speed);
    }

    @Override
    public Pending<Path> save(Path file, String text) {
        return helpers.save(file, text);
    }

    @Override
    public Pending<Path> publish(Path file, String text) {
        return helpers.publish(file, text);
    }

    @Override
    public void await(long deadline) {
        try {
            long wait = Math.min(deadline - now(), HOUR);
            if (wait > 0) {
                selector.select(markReady, wait);
            }
            // A select that a pause interrupted returns without looking. Look now, before any peer is called silent.
            if (wait <= 0 || now() - SECOND > deadline) {
                selector.selectNow(markReady);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean stopRequested() {
        return stopRequested;
    }

    @Override
    public boolean blockingCallsAdvance() {
        return helpers.advance(System.nanoTime());
    }

    @Override
    public boolean isSupervised() {
        return supervisor != null;
    }

    @Override
    public void notifySystemd(String state) {
        if (supervisor != null) {
            supervisor.accept(state);
        }
    }

    @Override
    public void log(Level level, String line) {
        log.accept(level, line);
    }
}

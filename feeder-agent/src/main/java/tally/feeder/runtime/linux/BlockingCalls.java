package tally.feeder.runtime.linux;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Pending;

/** The threads that make blocking calls for the loop. Their number is bounded and they are watched. */
public final class BlockingCalls {
    /** This is more than all relays, stand-ins and sources can look up at once. */
    private static final int MAX_LOOKUPS = 32;

    private static final long STUCK_NANOS = TimeUnit.MILLISECONDS.toNanos(Host.STUCK_CALL_MILLIS);

    private final Runnable wakeLoop;

    /** The metrics are written four times a minute, and a new thread would cost half as much as the rest of that. */
    private final Executor publisher = Executors.newSingleThreadExecutor(work -> daemon("metrics", work));

    private final Map<Thread, AtomicLong> advancedAt = new ConcurrentHashMap<>();
    private final Map<String, Pending<List<InetAddress>>> lookups = new ConcurrentHashMap<>();

    public BlockingCalls(Runnable wakeLoop) {
        this.wakeLoop = wakeLoop;
    }

    /** A lookup that is still running is shared, so a resolver that hangs costs one thread a name. */
    public Pending<List<InetAddress>> resolve(String name) {
        Pending<List<InetAddress>> running = lookups.get(name);
        if (running != null) {
            return running;
        }
        Pending<List<InetAddress>> lookup = new Pending<>();
        if (lookups.size() >= MAX_LOOKUPS) {
            lookup.fail(new UnknownHostException("too many lookups hang"));
            return lookup;
        }
        lookups.put(name, lookup);
        start("dns", () -> {
            try {
                lookup.succeed(List.of(InetAddress.getAllByName(name)));
            } catch (UnknownHostException | IllegalArgumentException e) {
                lookup.fail(new UnknownHostException(name));
            }
            lookups.remove(name);
        });
        return lookup;
    }

    public Pending<Path> save(Path file, String text) {
        Pending<Path> saving = new Pending<>();
        start("save", () -> write(file, text, true, saving));
        return saving;
    }

    public Pending<Path> publish(Path file, String text) {
        Pending<Path> saving = new Pending<>();
        publisher.execute(() -> watch(() -> write(file, text, false, saving)));
        return saving;
    }

    private static void write(Path file, String text, boolean secret, Pending<Path> saving) {
        try {
            if (secret) {
                TextFiles.replace(file, text, TextFiles.PRIVATE);
            } else {
                TextFiles.publish(file, text);
            }
            saving.succeed(file);
        } catch (IOException e) {
            saving.fail(new IOException(TextFiles.explain(e), e));
        }
    }

    /** Runs the work on a thread of its own, and wakes the loop when it ends. */
    public void start(String name, Runnable work) {
        Thread thread = daemon(name, () -> watch(work));
        advancedAt.put(thread, new AtomicLong(System.nanoTime()));
        thread.start();
    }

    private void watch(Runnable work) {
        advancedAt.putIfAbsent(Thread.currentThread(), new AtomicLong(System.nanoTime()));
        work.run();
        advancedAt.remove(Thread.currentThread());
        wakeLoop.run();
    }

    private static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /** A helper thread that lives on calls this between its blocking calls, to show that it is not stuck. */
    public void advanced() {
        requireNonNull(advancedAt.get(Thread.currentThread())).set(System.nanoTime());
    }

    public void wakeLoop() {
        wakeLoop.run();
    }

    public boolean advance(long nowNanos) {
        for (AtomicLong last : advancedAt.values()) {
            if (nowNanos - last.get() > STUCK_NANOS) {
                return false;
            }
        }
        return true;
    }
}

package tally.feeder.archive.store;

import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;

/** Runs the housekeeper on a thread of its own, and holds its lines for the journal until the loop takes them. */
final class HousekeepingThread {
    static final int MAX_EVENTS = 100;

    private final Housekeeper housekeeper;
    private final LongSupplier wallMillis;
    private final BlockingQueue<String> events = new ArrayBlockingQueue<>(MAX_EVENTS);
    private final Thread thread = new Thread(this::work, "housekeeping");

    HousekeepingThread(Path folder, long limitBytes, boolean packs, ArchiveWriter writer, LongSupplier wallMillis) {
        this.wallMillis = wallMillis;
        housekeeper = new Housekeeper(folder, limitBytes, packs, writer, this::report);
        thread.setDaemon(true);
        thread.start();
    }

    long sizeBytes() {
        return housekeeper.sizeBytes();
    }

    @Nullable
    Problem problem() {
        return housekeeper.problem();
    }

    @Nullable
    String nextEvent() {
        return events.poll();
    }

    /** Ends any packing at its next read or write, which removes the temporary file. */
    void close(long timeoutMillis) throws InterruptedException {
        thread.interrupt();
        thread.join(timeoutMillis);
    }

    private void work() {
        while (!thread.isInterrupted()) {
            housekeeper.work(wallMillis.getAsLong(), ArchiveWriter.clock());
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        }
    }

    /** Waits for room, so that no deletion goes unlogged. */
    private void report(String event) {
        try {
            events.put(event);
        } catch (InterruptedException e) {
            thread.interrupt();
        }
    }
}

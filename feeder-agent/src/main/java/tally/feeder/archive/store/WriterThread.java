package tally.feeder.archive.store;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Runs the archive's writer on a thread of its own, behind a queue, so that no disk can delay the loop. */
final class WriterThread {
    /** This is longer than the time between a feeder's batches, so only those wake the thread while they come. */
    private static final long IDLE_MILLIS = 1500;

    private final ArchiveWriter writer;
    private final LongSupplier wallMillis;
    private final Queue<ArchiveTask> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final Thread thread = new Thread(this::work, "archive");
    private volatile boolean closing;

    WriterThread(ArchiveWriter writer, LongSupplier wallMillis) {
        this.writer = writer;
        this.wallMillis = wallMillis;
        thread.setDaemon(true);
        thread.start();
    }

    /** Queues the task, unless more than {@code maxBytes} are waiting. Returns whether it did. */
    boolean offer(ArchiveTask task, long maxBytes) {
        if (queuedBytes.get() > maxBytes) {
            return false;
        }
        queuedBytes.addAndGet(task.heldBytes());
        queue.add(task);
        LockSupport.unpark(thread);
        return true;
    }

    /** Returns the bytes of the tasks that are not finished yet. */
    long queuedBytes() {
        return queuedBytes.get();
    }

    /** Lets the thread finish the queue for this long, and returns the number of tasks that are left. */
    int close(long timeoutMillis) throws InterruptedException {
        closing = true;
        LockSupport.unpark(thread);
        thread.join(timeoutMillis);
        return queue.size();
    }

    private void work() {

        while (!closing || !queue.isEmpty()) {
            writer.maintain(ArchiveWriter.clock());
            ArchiveTask task = queue.poll();
            if (task != null) {
                writer.run(task, ArchiveWriter.clock());
                queuedBytes.addAndGet(-task.heldBytes());
            } else {
                writer.finishHours(wallMillis.getAsLong(), ArchiveWriter.clock());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS));
            }
        }
        writer.close();
    }
}

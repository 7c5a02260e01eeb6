package tally.feeder.runtime.linux;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.slf4j.event.Level;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.ProblemKind;

/** Hands log lines to a thread of their own, so that an output that blocks costs counted lines and never the loop. */
public final class LogQueue {
    private static final int MAX_LINES = 256;

    private record Line(Level level, String text) {}

    private final BlockingQueue<Line> lines = new ArrayBlockingQueue<>(MAX_LINES);
    private final AtomicInteger unwritten = new AtomicInteger();
    private final AtomicLong lost = new AtomicLong();
    private final BiConsumer<Level, String> output;

    public LogQueue(BiConsumer<Level, String> output) {
        this.output = output;
        Thread thread = new Thread(this::write, "log");
        thread.setDaemon(true);
        thread.start();
    }

    public void add(Level level, String text) {
        unwritten.incrementAndGet();
        // The oldest lines are dropped, because the newest say how things stand.
        while (!lines.offer(new Line(level, text))) {
            if (lines.poll() != null) {
                lost.incrementAndGet();
                unwritten.decrementAndGet();
            }
        }
    }

    /** Waits until all is written, or the time is up. */
    public void flush(long timeoutMillis) {
        for (long waited = 0; waited < timeoutMillis && unwritten.get() > 0; waited++) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    private void write() {
        try {
            while (true) {
                Line line = lines.take();
                long missing = lost.getAndSet(0);
                if (missing > 0) {
                    output.accept(Level.WARN, ProblemKind.LINES_LOST.with(Format.count(missing)) + ".");
                }
                output.accept(line.level(), line.text());
                unwritten.decrementAndGet();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

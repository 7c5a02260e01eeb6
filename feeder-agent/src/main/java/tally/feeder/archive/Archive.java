package tally.feeder.archive;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.loop.Host;
import tally.feeder.loop.Part;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.problem.StateLog;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Keeps verified data on disk. The loop only queues it, so no disk can delay serving; a thread of its own writes. */
public final class Archive implements Part, AutoCloseable {
    /** Five seconds of a hundred busy feeders. */
    private static final long MAX_QUEUED_BYTES = 24 << 20;
    /** What an entry costs beside its signed bytes. */
    private static final int ENTRY_BYTES = 400;

    private static final long OVERFLOW_SHOWN_MILLIS = 30 * SECOND;
    private static final long STOP_TIMEOUT_MILLIS = 2 * SECOND;

    private static final long START_TIMEOUT_MILLIS = SECOND;

    private static final int MAX_EVENTS = 100;

    private final Host host;
    private final Path folder;
    private final StateLog log;
    private final ArchiveWriter writer;
    private final Housekeeper housekeeper;
    private final RateLimitedLog housekeepingLog;
    private final BlockingQueue<Housekeeper.Event> events = new ArrayBlockingQueue<>(MAX_EVENTS);
    private final Thread housekeeping = new Thread(this::keepHouse, "housekeeping");
    private final BlockingQueue<ArchiveWriter.Item> queue = new LinkedBlockingQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final Thread thread = new Thread(this::write, "archive");
    private volatile boolean closing;
    private volatile long wallMillis;
    private boolean started;
    private long overflowed;
    private long overflowedAt = LONG_AGO;
    private @Nullable Problem logged;
    private long lostLogged;

    /** With a limit of 0, nothing is ever deleted. */
    public Archive(Host host, Path folder, long limitBytes, boolean packs) {
        this(host, folder, limitBytes, packs, ArchiveWriter::freeShare);
    }

    Archive(Host host, Path folder, long limitBytes, boolean packs, ArchiveWriter.Disk disk) {
        this.host = host;
        this.folder = folder;
        log = new StateLog("archive " + folder, new RateLimitedLog(host));
        writer = new ArchiveWriter(folder, limitBytes, disk);
        wallMillis = host.wallMillis();
        housekeeper = new Housekeeper(folder, limitBytes, packs, writer, this::report);
        housekeepingLog = new RateLimitedLog(host);
        for (Thread each : List.of(thread, housekeeping)) {
            each.setDaemon(true);
            each.start();
        }
    }

    /** Why a sink could not archive to this folder now, as far as can be told without writing. */
    public static @Nullable Problem check(Path folder) throws IOException {
        Path existing = nearestExisting(folder);
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            return ProblemKind.ARCHIVE_ERROR.with(existing + " is no folder that may be written to");
        }
        return ArchiveWriter.spaceProblem(ArchiveWriter.freeShare(existing));
    }

    /** The folder, or the first above it that exists. */
    public static Path nearestExisting(Path folder) {
        Path existing = folder.toAbsolutePath();
        while (Files.notExists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return existing;
    }

    /** Asks where this feeder's archive ends. The answer comes from {@link #nextEnd}, as it does after a feeder's first record. */
    public void lookUp(PublicKey key) {
        offer(new ArchiveWriter.Item(key, new byte[0], null, host.wallMillis()), Long.MAX_VALUE);
    }

    public @Nullable ArchiveEnd nextEnd() {
        return writer.nextEnd();
    }

    /** Whether so much waits for a disk that works that a backlog should wait, and leave the rest of the queue to what is live. */
    public boolean isBusy() {
        return queuedBytes.get() > MAX_QUEUED_BYTES / 2 && !writer.isStuck();
    }

    public void add(VerifiedBatch batch) {
        if (!offer(new ArchiveWriter.Item(batch.key(), batch.signed(), batch, host.wallMillis()), MAX_QUEUED_BYTES)) {
            overflowed++;
        }
    }

    /** An info has room when batches have none, because every later file of its feeder begins with it. */
    public void addInfo(PublicKey key, byte[] signed) {
        offer(new ArchiveWriter.Item(key, signed, null, host.wallMillis()), MAX_QUEUED_BYTES + (1 << 20));
    }

    @Override
    public long poll(long now) {
        if (!started) {
            started = true;
            awaitLookUps();
        }
        wallMillis = host.wallMillis();
        log.poll(now);
        logEvents();
        Problem problem = problem(now);
        if (!Objects.equals(problem, logged)) {
            logged = problem;
            if (problem != null) {
                log.bad(problem, "Serving goes on, and what is not archived is counted.");
            } else {
                log.good("it works again; " + Format.count(lost() - lostLogged) + " batches are not in it.");
                lostLogged = lost();
            }
        }
        return now + SECOND;
    }

    public ArchiveStatus status(long now) {
        return new ArchiveStatus(
                folder, problem(now), writer.batches(), writer.bytes(), lost(), housekeeper.sizeBytes());
    }

    /** Writes what is queued, as far as two seconds allow. */
    @Override
    public void close() {
        closing = true;
        // This ends any packing at its next read or write, which removes the temporary file.
        housekeeping.interrupt();
        try {
            thread.join(STOP_TIMEOUT_MILLIS);
            housekeeping.join(STOP_TIMEOUT_MILLIS / 10);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!queue.isEmpty()) {
            log.bad(ProblemKind.ARCHIVE_TOO_SLOW.with(), "The last " + queue.size() + " records are not in it.");
        }
    }

    /** Only in the first turn, before anything is served, so that the first status does not call every feeder unseen. */
    private void awaitLookUps() {
        long giveUpAt = ArchiveWriter.clock() + START_TIMEOUT_MILLIS;
        while (queuedBytes.get() > 0 && ArchiveWriter.clock() < giveUpAt) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }

    private void logEvents() {
        for (int i = 0; i < MAX_EVENTS && !events.isEmpty(); i++) {
            Housekeeper.Event event = events.remove();
            if (event.warning()) {
                housekeepingLog.trouble(
                        "archive " + folder,
                        ProblemKind.HOUSEKEEPING_FAILS.with(event.text()),
                        "Nothing is lost, and it is tried again.");
            } else {
                host.log(Level.INFO, Format.printable("archive: " + event.text()));
            }
        }
    }

    /** Waits for room, so that no deletion goes unlogged. */
    private void report(Housekeeper.Event event) {
        try {
            events.put(event);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepHouse() {
        while (!closing) {
            housekeeper.work(wallMillis, ArchiveWriter.clock());
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        }
    }

    private long lost() {
        return overflowed + writer.lost();
    }

    private @Nullable Problem problem(long now) {
        Problem failure = writer.problem();
        boolean slow = now - overflowedAt < OVERFLOW_SHOWN_MILLIS || writer.isStuck();
        return failure == null && slow ? ProblemKind.ARCHIVE_TOO_SLOW.with() : failure;
    }

    private boolean offer(ArchiveWriter.Item item, long maxBytes) {
        if (queuedBytes.get() > maxBytes) {
            overflowedAt = host.now();
            return false;
        }
        queuedBytes.addAndGet(item.signed().length + ENTRY_BYTES);
        return queue.add(item);
    }

    private void write() {
        try {
            while (!closing || !queue.isEmpty()) {
                writer.maintain(ArchiveWriter.clock());
                ArchiveWriter.Item item = queue.poll(250, TimeUnit.MILLISECONDS);
                if (item != null) {
                    writer.write(item, ArchiveWriter.clock());
                    queuedBytes.addAndGet(-item.signed().length - ENTRY_BYTES);
                } else {
                    writer.finishHours(wallMillis, ArchiveWriter.clock());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        writer.close();
    }
}

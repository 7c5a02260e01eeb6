package tally.feeder.archive.store;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/**
 * The loop's side of the archive. It queues what is to be stored and reports what goes wrong, and only {@link #close}
 * ever waits for the disk.
 */
public final class Archive implements Part, AutoCloseable {
    /** This holds five seconds of a hundred busy feeders. */
    private static final long MAX_QUEUED_BYTES = 24 << 20;

    private static final long OVERFLOW_SHOWN_MILLIS = 30 * SECOND;
    private static final long STOP_TIMEOUT_MILLIS = 2 * SECOND;

    private final Host host;
    private final Path folder;
    private final StateLog log;

    private final ArchiveWriter writer;
    private final WriterThread writing;
    private final HousekeepingThread housekeeping;

    /** The two threads read the host's calendar here, because only the loop may call the host. */
    private volatile long wallMillis;

    private long overflowed;
    private long overflowedAt = LONG_AGO;
    private @Nullable Problem logged;
    private long lostLogged;

    /** {@code sink} signs the receipts. With a limit of 0, nothing is ever deleted. */
    public Archive(Host host, Identity sink, Path folder, long limitBytes, boolean packs) {
        this(host, sink, folder, limitBytes, packs, ArchiveWriter::freeShare);
    }

    Archive(Host host, Identity sink, Path folder, long limitBytes, boolean packs, ArchiveWriter.Disk disk) {
        this.host = host;
        this.folder = folder;
        log = new StateLog("archive " + folder, new RateLimitedLog(host));

        wallMillis = host.wallMillis();
        writer = new ArchiveWriter(sink, folder, limitBytes, disk);
        writing = new WriterThread(writer, () -> wallMillis);
        housekeeping = new HousekeepingThread(folder, limitBytes, packs, writer, () -> wallMillis);
    }

    /** Returns why a sink could not archive to this folder now, as far as that can be told without writing. */
    public static @Nullable Problem check(Path folder) throws IOException {
        Path existing = nearestExisting(folder);
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            return ProblemKind.ARCHIVE_ERROR.with(existing + " is no folder that may be written to");
        }
        return ArchiveWriter.spaceProblem(ArchiveWriter.freeShare(existing));
    }

    /** Returns the folder, or the first folder above it that exists. */
    public static Path nearestExisting(Path folder) {
        Path existing = folder.toAbsolutePath();
        while (Files.notExists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return existing;
    }

    /** Asks where this feeder's archive ends. {@link #nextResumePoint} gives the answer. */
    public void lookUp(PublicKey key) {
        offer(new ArchiveTask.LookUp(key), Long.MAX_VALUE);
    }

    /** Returns where one feeder's archive ended, once that is known after a look-up or the feeder's first batch. */
    public @Nullable ResumePoint nextResumePoint() {
        return writer.nextResumePoint();
    }

    /** Returns whether all that was asked of the writer has been done. */
    public boolean isIdle() {
        return writing.queuedBytes() == 0;
    }

    /** Returns whether feeders that are catching up should wait, and leave the rest of the queue to live batches. */
    public boolean isBusy() {
        return writing.queuedBytes() > MAX_QUEUED_BYTES / 2 && !writer.isStuck();
    }

    public void add(VerifiedBatch batch) {
        if (!offer(new ArchiveTask.AddBatch(batch, host.wallMillis()), MAX_QUEUED_BYTES)) {
            overflowed++;
        }
    }

    /** An info is queued even when batches are not, because every later file of its feeder begins with it. */
    public void addInfo(PublicKey key, byte[] signed) {
        offer(new ArchiveTask.AddInfo(key, signed), MAX_QUEUED_BYTES + (1 << 20));
    }

    @Override
    public long poll(long now) {
        wallMillis = host.wallMillis();
        log.poll(now);
        logEvents();
        Problem problem = problem(now);
        if (!Objects.equals(problem, logged)) {
            logged = problem;
            if (problem != null) {
                log.bad(
                        problem,
                        problem.kind() == ProblemKind.HOUSEKEEPING_FAILS
                                ? "Archiving goes on, and this is tried again in five minutes."
                                : "Serving goes on, and what is not archived is counted.");
            } else {
                log.good("it works again; " + Format.count(lost() - lostLogged) + " batches are not in it.");
                lostLogged = lost();
            }
        }
        return now + SECOND;
    }

    public ArchiveStatus status(long now) {
        return new ArchiveStatus(
                folder, problem(now), writer.batches(), writer.bytes(), lost(), housekeeping.sizeBytes());
    }

    /** Writes what is queued, as far as two seconds allow. */
    @Override
    public void close() {
        try {
            housekeeping.close(STOP_TIMEOUT_MILLIS / 10);
            int left = writing.close(STOP_TIMEOUT_MILLIS);
            if (left > 0) {
                log.bad(ProblemKind.ARCHIVE_TOO_SLOW.with(), "The last " + left + " records are not in it.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void logEvents() {
        String event;
        for (int i = 0; i < HousekeepingThread.MAX_EVENTS && (event = housekeeping.nextEvent()) != null; i++) {
            host.log(Level.INFO, Format.printable("archive: " + event));
        }
    }

    private long lost() {
        return overflowed + writer.lost();
    }

    private @Nullable Problem problem(long now) {
        Problem failure = writer.problem();
        boolean slow = now - overflowedAt < OVERFLOW_SHOWN_MILLIS || writer.isStuck();
        return failure != null ? failure : slow ? ProblemKind.ARCHIVE_TOO_SLOW.with() : housekeeping.problem();
    }

    private boolean offer(ArchiveTask task, long maxBytes) {
        boolean queued = writing.offer(task, maxBytes);
        overflowedAt = queued ? overflowedAt : host.now();
        return queued;
    }
}

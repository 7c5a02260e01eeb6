package tally.feeder.archive.store;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

/** Writes the archive, and stops and resumes as the disk allows. Only its counts may be read from another thread. */
final class ArchiveWriter {
    private static final int MIN_FREE_PERCENT = 5;

    /** This is as many feeders as a sink can list. Past it, the file of the least recent one is closed. */
    private static final int MAX_FEEDERS = 1024;
    /** Files are synced this often, so that a power cut costs under a minute even if a sync is slow. */
    private static final long SYNC_MILLIS = 20 * SECOND;

    private static final long RETRY_MILLIS = 10 * SECOND;
    /** A feeder's folder that has failed is shown for this long, which outlasts the wait for its next try. */
    private static final long FAILURE_SHOWN_MILLIS = 15 * SECOND;

    private static final long STUCK_MILLIS = 30 * SECOND;

    /** Tells how much of a folder's disk is free, from 0 to 1. */
    interface Disk {
        double freeShare(Path folder) throws IOException;
    }

    private interface Step {
        void run() throws IOException;
    }

    private final Identity sink;
    private final Path folder;
    private final Disk disk;
    private final long maxFileBytes;
    private final Set<Path> openFiles = ConcurrentHashMap.newKeySet();
    /** The feeder that was used least recently comes first. */
    private final Map<PublicKey, FeederArchive> feeders = new LinkedHashMap<>(16, 0.75f, true);

    private final AtomicLong batches = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong lost = new AtomicLong();
    private final Queue<ResumePoint> ends = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Problem problem;
    private volatile long maintainedAt = clock();
    private volatile @Nullable Problem folderProblem;
    private long folderFailedAt;
    private long checkAt = LONG_AGO;
    private long lastMaintained;
    private long finishAt = LONG_AGO;

    ArchiveWriter(Identity sink, Path folder, long limitBytes, Disk disk) {
        this.sink = sink;
        this.folder = folder;
        this.disk = disk;
        // Under a small limit, files are begun more often than hourly, so that deleting one does not delete all.
        maxFileBytes = limitBytes == 0 ? Long.MAX_VALUE : limitBytes / 8;
    }

    static long clock() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    static double freeShare(Path folder) throws IOException {
        File file = folder.toFile();
        long total = file.getTotalSpace();
        return total == 0 ? 1 : (double) file.getUsableSpace() / (double) total;
    }

    static @Nullable Problem spaceProblem(double freeShare) {
        return 100 * freeShare < MIN_FREE_PERCENT ? ProblemKind.DISK_NEARLY_FULL.with(MIN_FREE_PERCENT) : null;
    }

    void run(ArchiveTask task, long now) {
        FeederArchive feeder = feeders.computeIfAbsent(
                task.key(),
                key -> new FeederArchive(key, sink, folder.resolve(key.toHex()), maxFileBytes, openFiles, ends::add));
        if (task instanceof ArchiveTask.AddInfo add && !feeder.takeInfo(add.signed())) {
            return;
        }
        if (feeders.size() > MAX_FEEDERS) {
            FeederArchive eldest =
                    requireNonNull(feeders.remove(feeders.keySet().iterator().next()));
            attempt(eldest, () -> eldest.close(now), now);
        }
        if (problem == null && !feeder.isResting(now) && attempt(feeder, () -> write(task, feeder, now), now)) {
            return;
        }
        lost.addAndGet(task instanceof ArchiveTask.AddBatch ? 1 : 0);
    }

    private void write(ArchiveTask task, FeederArchive feeder, long now) throws IOException {
        feeder.lookUp(now);
        if (task instanceof ArchiveTask.AddInfo add) {
            bytes.addAndGet(feeder.appendInfo(add.signed(), now));
        } else if (task instanceof ArchiveTask.AddBatch add) {
            long written = feeder.appendBatch(add, now);
            bytes.addAndGet(written);
            batches.addAndGet(written > 0 ? 1 : 0);
        }
    }

    /** Writes the receipts that are due, syncs files and looks at the disk, once a second at most. Call it often. */
    void maintain(long now) {
        maintainedAt = clock();
        if (now < checkAt) {
            return;
        }
        lastMaintained = now;
        checkAt = now + SECOND;
        folderProblem = now - folderFailedAt < FAILURE_SHOWN_MILLIS ? folderProblem : null;
        syncOverdue(now);
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }

            problem = Files.isWritable(folder)
                    ? spaceProblem(disk.freeShare(folder))
                    : ProblemKind.ARCHIVE_ERROR.with("no permission");
        } catch (IOException e) {
            problem = ProblemKind.ARCHIVE_ERROR.with(TextFiles.explain(e));
            checkAt = now + RETRY_MILLIS;
            close();
        }
    }

    /** Closes the files of other hours, so that they are finished even if their feeders have gone. */
    void finishHours(long wallMillis, long now) {
        if (now < finishAt) {
            return;
        }
        finishAt = now + SECOND;
        for (FeederArchive feeder : feeders.values()) {
            attempt(feeder, () -> feeder.closeUnlessIn(wallMillis / HOUR, now), now);
        }
    }

    void close() {
        for (FeederArchive feeder : feeders.values()) {
            attempt(feeder, () -> feeder.close(lastMaintained), lastMaintained);
        }
    }

    @Nullable
    Problem problem() {
        Problem ofDisk = problem;
        return ofDisk != null ? ofDisk : folderProblem;
    }

    @Nullable
    ResumePoint nextResumePoint() {
        return ends.poll();
    }

    boolean isOpen(Path file) {
        return openFiles.contains(file);
    }

    boolean isStuck() {
        return clock() - maintainedAt > STUCK_MILLIS;
    }

    long batches() {
        return batches.get();
    }

    long bytes() {
        return bytes.get();
    }

    long lost() {
        return lost.get();
    }

    /** Syncs a tenth of the files at most, so that the queue does not wait for all of them. */
    private void syncOverdue(long now) {
        int left = 1 + feeders.size() / 10;
        for (FeederArchive feeder : feeders.values()) {
            if (feeder.isReceiptDue(now)) {
                attempt(feeder, () -> feeder.appendReceipt(now), now);
            }
            if (now - SYNC_MILLIS >= feeder.unsyncedSince() && left-- > 0) {
                attempt(feeder, () -> feeder.sync(now), now);
            }
        }
    }

    /** Returns whether the step worked. If it fails, only this feeder's folder rests for a while. */
    private boolean attempt(FeederArchive feeder, Step step, long now) {
        try {
            step.run();
            return true;
        } catch (IOException | DirectoryIteratorException e) {
            IOException cause = e instanceof DirectoryIteratorException listing ? listing.getCause() : (IOException) e;
            folderProblem =
                    ProblemKind.ARCHIVE_ERROR.with(TextFiles.explain(requireNonNull(cause)) + " at " + feeder.folder());
            folderFailedAt = now;
            feeder.restUntil(now + RETRY_MILLIS);
            return false;
        }
    }
}

package tally.feeder.archive;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.SECOND;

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
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.SinkSettings;
import tally.feeder.system.TextFiles;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Writes the archive, and stops and resumes as the disk allows. Only its counts may be read from another thread. */
final class ArchiveWriter {
    private static final int MIN_FREE_PERCENT = 5;
    /** With the time that a sync may take, a power cut costs under a minute. */
    private static final long SYNC_MILLIS = 20 * SECOND;

    private static final long RETRY_MILLIS = 10 * SECOND;
    private static final long STUCK_MILLIS = 30 * SECOND;

    /** A batch, or else a receiver info, or with no bytes a request to look the feeder up. */
    @SuppressWarnings("ArrayRecordComponent") // Signed bytes are passed on, never compared.
    record Item(PublicKey key, byte[] signed, @Nullable VerifiedBatch batch, long wallMillis) {}

    /** Tells how much of a folder's disk is free, from 0 to 1. */
    interface Disk {
        double freeShare(Path folder) throws IOException;
    }

    private final Path folder;
    private final Disk disk;
    private final long maxFileBytes;
    private final Set<Path> openFiles = ConcurrentHashMap.newKeySet();
    /** Least recently used first. */
    private final Map<PublicKey, FeederArchive> feeders = new LinkedHashMap<>(16, 0.75f, true);

    private final AtomicLong batches = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong lost = new AtomicLong();
    private final Queue<ArchiveEnd> ends = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Problem problem;
    private volatile long maintainedAt = clock();
    private long checkAt = LONG_AGO;
    private long lastMaintained;

    ArchiveWriter(Path folder, long limitBytes, Disk disk) {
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
        return file.getTotalSpace() == 0 ? 1 : (double) file.getUsableSpace() / (double) file.getTotalSpace();
    }

    static @Nullable Problem spaceProblem(double freeShare) {
        return 100 * freeShare < MIN_FREE_PERCENT ? ProblemKind.DISK_NEARLY_FULL.with(MIN_FREE_PERCENT) : null;
    }

    void write(Item item, long now) {
        FeederArchive feeder = feeders.computeIfAbsent(
                item.key(),
                key -> new FeederArchive(key, folder.resolve(key.toHex()), maxFileBytes, openFiles, ends::add));
        if (!feeder.isNew(item)) {
            return;
        }
        try {
            if (feeders.size() > SinkSettings.MAX_KEYS) {
                requireNonNull(feeders.remove(feeders.keySet().iterator().next()))
                        .close(now);
            }
            if (problem == null) {
                long written = feeder.append(item, now);
                bytes.addAndGet(written);

                batches.addAndGet(item.batch() != null && written > 0 ? 1 : 0);
                return;
            }
        } catch (IOException | DirectoryIteratorException e) {
            fail(e, now);
        }
        lost.addAndGet(item.batch() != null ? 1 : 0);
    }

    /** Call it often. Once a second it syncs, and looks at the disk. */
    void maintain(long now) {
        maintainedAt = clock();
        if (now < checkAt) {
            return;
        }
        lastMaintained = now;
        checkAt = now + SECOND;
        try {
            Files.createDirectories(folder);
            syncOverdue(now);

            problem = Files.isWritable(folder)
                    ? spaceProblem(disk.freeShare(folder))
                    : ProblemKind.ARCHIVE_ERROR.with("no permission");
        } catch (IOException | DirectoryIteratorException e) {
            fail(e, now);
        }
    }

    /** Closes the files of other hours, so that they are finished even if their feeders have gone. */
    void finishHours(long wallMillis, long now) {
        try {
            for (FeederArchive feeder : feeders.values()) {
                feeder.closeUnlessIn(wallMillis / HOUR, now);
            }
        } catch (IOException e) {
            fail(e, now);
        }
    }

    void close() {
        for (FeederArchive feeder : feeders.values()) {
            try {
                feeder.close(lastMaintained);
            } catch (IOException e) {
                // It is closed all the same, and the first failure has been reported.
            }
        }
    }

    @Nullable
    Problem problem() {
        return problem;
    }

    @Nullable
    ArchiveEnd nextEnd() {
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

    /** A tenth of the files at a time, so that the queue is not left waiting for all of them. */
    private void syncOverdue(long now) throws IOException {
        int left = 1 + feeders.size() / 10;
        for (FeederArchive feeder : feeders.values()) {
            if (now - SYNC_MILLIS >= feeder.unsyncedSince() && left-- > 0) {
                feeder.sync(now);
            }
        }
    }

    /** A file that may end in half a record is never appended to again. */
    private void fail(Exception failure, long now) {
        IOException cause =
                failure instanceof DirectoryIteratorException listing ? listing.getCause() : (IOException) failure;
        problem = ProblemKind.ARCHIVE_ERROR.with(TextFiles.explain(requireNonNull(cause)));
        checkAt = now + RETRY_MILLIS;
        close();
    }
}

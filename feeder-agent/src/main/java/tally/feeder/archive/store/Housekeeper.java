package tally.feeder.archive.store;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;

/**
 * Packs finished files and keeps the archive within its limit. A file or folder that fails costs only itself, and is
 * tried again in the next round.
 */
final class Housekeeper {
    /** A file is finished once it is closed and has not been written for this long. */
    private static final long FINISHED_MILLIS = 10 * MINUTE;

    private static final long ROUND_MILLIS = 5 * MINUTE;

    private final Path folder;
    private final boolean packs;
    private final Retention retention;
    private final ArchiveWriter writer;
    private final Consumer<String> deletions;

    /** What the archive took at the last count, less what had been written by then. */
    private final AtomicLong countedBytes = new AtomicLong();

    private volatile @Nullable Problem problem;

    /** The first failure of the present round. */
    private @Nullable Problem failure;

    /** Files that were last written before this time have been looked at, so a round need not open years of them. */
    private long examinedUpTo = Long.MIN_VALUE;

    private long roundAt = LONG_AGO;
    private long countAt = LONG_AGO;

    /** {@code deletions} is given a line for the journal about each deleted file. */
    Housekeeper(Path folder, long limitBytes, boolean packs, ArchiveWriter writer, Consumer<String> deletions) {
        this.folder = folder;
        this.packs = packs;
        this.writer = writer;
        this.deletions = deletions;
        retention = new Retention(folder, limitBytes);
    }

    /** Any thread may call this. */
    long sizeBytes() {
        return countedBytes.get() + writer.bytes();
    }

    /** Returns why the archive cannot be packed or kept within its limit, or null. Any thread may call this. */
    @Nullable
    Problem problem() {
        return problem;
    }

    /** Does whatever is due. Call it every few seconds. */
    void work(long wallMillis, long now) {
        if (now >= roundAt && Files.isDirectory(folder)) {
            roundAt = now + ROUND_MILLIS;
            failure = null;
            count(wallMillis);
            packFinished(wallMillis);
            problem = failure;
        } else if (now >= countAt && retention.isExceededBy(sizeBytes())) {
            long before = sizeBytes();
            count(wallMillis);
            // An archive that deleting does not make smaller is counted again only after a while.
            countAt = now + (sizeBytes() >= before ? MINUTE : SECOND);
        }
    }

    private void count(long wallMillis) {
        long written = writer.bytes();
        boolean[] deletedAny = {false};
        long left = retention.enforce(
                wallMillis,
                (file, size) -> {
                    deletedAny[0] = true;
                    deletions.accept("deleted " + file + " (" + Format.bytes(size) + ") to stay within archive-limit.");
                },
                this::fail);
        countedBytes.set(left - written);
        if (retention.isExceededBy(left) && !deletedAny[0]) {
            fail(folder, new IOException("files that no sink wrote fill archive-limit"));
        }
    }

    private void packFinished(long wallMillis) {
        long finishedBy = wallMillis - FINISHED_MILLIS;
        // After a step of the clock, everything is looked at again.
        long from = examinedUpTo > finishedBy ? Long.MIN_VALUE : examinedUpTo;
        // A file stays open for up to an hour after its last batch.
        examinedUpTo = finishedBy - HOUR;
        Set<Path> swept = new HashSet<>();
        ArchiveFormat.forEachFile(
                folder,
                file -> {
                    if (swept.add(file.getParent())) {
                        file.resolveSibling(Packer.TEMPORARY).toFile().delete();
                    }
                    long written = file.toFile().lastModified();
                    if (packs
                            && written >= from
                            && written <= finishedBy
                            && !writer.isOpen(file)
                            && ArchiveFormat.isPlain(file)) {
                        pack(file, wallMillis);
                    }
                },
                (path, cause) -> {
                    examinedUpTo = Math.min(
                            examinedUpTo,
                            Files.isRegularFile(path) ? path.toFile().lastModified() : from);
                    fail(path, cause);
                });
    }

    private void pack(Path file, long wallMillis) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            return;
        }
        long size = Files.size(file);
        Packer.pack(file);
        countedBytes.addAndGet(Files.size(file) - size);
        if (retention.isExceededBy(sizeBytes())) {
            count(wallMillis);
        }
    }

    private void fail(Path path, IOException cause) {
        if (failure == null) {
            failure = ProblemKind.HOUSEKEEPING_FAILS.with(TextFiles.explain(cause) + " at " + path);
            problem = failure;
        }
    }
}

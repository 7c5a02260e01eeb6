package tally.feeder.archive;

import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import tally.feeder.problem.Format;
import tally.feeder.system.TextFiles;

/** Packs finished files and keeps the archive within its limit, on a thread of its own, since both can take minutes. */
final class Housekeeper {
    /** A file is finished once it is closed and has not been written for this long. */
    private static final long FINISHED_MILLIS = 10 * MINUTE;

    private static final long ROUND_MILLIS = 5 * MINUTE;
    /** An archive that deleting does not bring under its limit is counted again after this long. */
    private static final long MIN_COUNT_MILLIS = SECOND;

    /** A line for the journal. */
    record Event(boolean warning, String text) {}

    private final Path folder;
    private final boolean packs;
    private final Retention retention;
    private final ArchiveWriter writer;
    private final Consumer<Event> events;
    /** What the archive took at the last count, less what had been written by then. */
    private final AtomicLong countedBytes = new AtomicLong();
    /** Files that were last written before this have been looked at, so that a round need not open years of them. */
    private long examinedUpTo = Long.MIN_VALUE;

    private long roundAt = LONG_AGO;
    private long countAt = LONG_AGO;
    private boolean failed;

    Housekeeper(Path folder, long limitBytes, boolean packs, ArchiveWriter writer, Consumer<Event> events) {
        this.folder = folder;
        this.packs = packs;
        this.writer = writer;
        this.events = events;
        retention = new Retention(folder, limitBytes);
    }

    /** May be called from any thread. */
    long sizeBytes() {
        return countedBytes.get() + writer.bytes();
    }

    /** Call it every second. */
    void work(long wallMillis, long now) {
        try {
            if (now >= roundAt && Files.isDirectory(folder)) {
                roundAt = now + ROUND_MILLIS;
                count(wallMillis);
                packFinished(wallMillis);
            } else if (now >= countAt && retention.isExceededBy(sizeBytes())) {
                count(wallMillis);
                countAt = now + (retention.isExceededBy(sizeBytes()) ? MINUTE : MIN_COUNT_MILLIS);
            }
        } catch (IOException e) {
            countAt = roundAt;
            warn(folder, e);
        }
    }

    private void count(long wallMillis) throws IOException {
        long written = writer.bytes();
        long left = retention.enforce(
                wallMillis,
                (file, size) -> events.accept(new Event(
                        false, "deleted " + file + " (" + Format.bytes(size) + ") to stay within archive-limit.")));
        countedBytes.set(left - written);
    }

    private void packFinished(long wallMillis) throws IOException {
        try (DirectoryStream<Path> feeders = ArchiveFormat.feederFolders(folder)) {
            feeders.forEach(feeder -> feeder.resolve(Packer.TEMPORARY).toFile().delete());
        }
        long finishedBy = wallMillis - FINISHED_MILLIS;
        // After a step of the clock, or a failure, everything is looked at again.
        long from = failed || examinedUpTo > finishedBy ? Long.MIN_VALUE : examinedUpTo;
        failed = false;
        ArchiveFormat.forEachFile(folder, file -> {
            long written = file.toFile().lastModified();
            if (packs
                    && !failed
                    && written >= from
                    && written <= finishedBy
                    && !writer.isOpen(file)
                    && ArchiveFormat.formatOf(file) == 1) {
                pack(file, wallMillis);
            }
        });
        // A file stays open for up to an hour after its last batch.
        examinedUpTo = finishedBy - HOUR;
    }

    private void pack(Path file, long wallMillis) throws IOException {
        long size = Files.size(file);
        try {
            Packer.pack(file);
        } catch (NoSuchFileException removed) {
            return;
        } catch (IOException e) {
            failed = true;
            warn(file, e);
        }
        countedBytes.addAndGet(Files.size(file) - size);
        if (retention.isExceededBy(sizeBytes())) {
            count(wallMillis);
        }
    }

    private void warn(Path path, IOException cause) {
        events.accept(new Event(true, TextFiles.explain(cause) + " at " + path));
    }
}

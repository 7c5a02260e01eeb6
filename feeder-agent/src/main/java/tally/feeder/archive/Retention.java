package tally.feeder.archive;

import static tally.feeder.limit.Millis.DAY;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;

/** Holds the archive within its limit by deleting its oldest files, and never anything that a sink did not write. */
final class Retention {
    /** The oldest files that one look through the archive remembers. */
    private static final int MAX_REMEMBERED = 4096;
    /** It deletes this share more than it must, so that a full archive is not counted again after every batch. */
    private static final double SLACK = 0.01;
    /** A feeder's date is believed up to this far beyond the sink's own. */
    private static final long MAX_AHEAD_MILLIS = 30 * DAY;

    private record Dated(Path file, long millis) {}

    private final Path folder;
    private final long limitBytes;
    private long newestNameMillis;

    /** A limit of 0 is none. */
    Retention(Path folder, long limitBytes) {
        this.folder = folder;
        this.limitBytes = limitBytes;
    }

    boolean isExceededBy(long bytes) {
        return limitBytes > 0 && bytes > limitBytes;
    }

    /** Counts afresh, deletes if that is over the limit, and returns what is left. {@code deleted} is told each file and its size. */
    long enforce(long wallMillis, ObjLongConsumer<Path> deleted) throws IOException {
        long[] total = {0};
        ArchiveFormat.forEachFile(folder, file -> total[0] += file.toFile().length());
        if (isExceededBy(total[0])) {
            for (Dated oldest : oldest(wallMillis)) {
                long size = oldest.file().toFile().length();
                if ((double) total[0] > (double) limitBytes * (1 - SLACK) && Files.deleteIfExists(oldest.file())) {
                    total[0] -= size;
                    deleted.accept(oldest.file(), size);
                }
            }
        }
        return total[0];
    }

    /** By the later of the sink's time and the feeder's, since either may have begun without a clock. */
    private Set<Dated> oldest(long wallMillis) throws IOException {
        newestNameMillis = wallMillis;
        ArchiveFormat.forEachFile(
                folder, file -> newestNameMillis = Math.max(newestNameMillis, ArchiveFormat.begunMillis(file)));
        TreeSet<Dated> oldest =
                new TreeSet<>(Comparator.comparingLong(Dated::millis).thenComparing(Dated::file));
        ArchiveFormat.forEachFile(folder, file -> {
            long named = ArchiveFormat.begunMillis(file);
            // What is too new by its name alone need not be opened.
            if ((oldest.size() < MAX_REMEMBERED || named < oldest.last().millis())
                    && ArchiveFormat.formatOf(file) > 0) {
                long stated = ArchiveReader.timesOf(file).latest();
                oldest.add(new Dated(
                        file, stated > newestNameMillis + MAX_AHEAD_MILLIS ? named : Math.max(named, stated)));
            }
            if (oldest.size() > MAX_REMEMBERED) {
                oldest.pollLast();
            }
        });
        return oldest;
    }
}

package tally.feeder.archive.store;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.DAY;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.ArchiveReader;

/** Holds the archive within its limit by deleting its oldest files, and never anything that a sink did not write. */
final class Retention {
    /** One look through the archive remembers this many of the oldest files. */
    private static final int MAX_REMEMBERED = 4096;
    /**
     * This share more is deleted than the limit requires, so that a full archive is not counted again after every
     * batch.
     */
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

    /**
     * Counts afresh, deletes if the archive is over its limit, and returns the bytes that are left.
     *
     * @param deleted is told each deleted file and its size
     * @param failures is told each path that could not be listed, read or deleted
     */
    long enforce(long wallMillis, ObjLongConsumer<Path> deleted, BiConsumer<Path, IOException> failures) {
        long[] total = {0};
        ArchiveFormat.forEachFile(folder, file -> total[0] += file.toFile().length(), failures);
        if (!isExceededBy(total[0])) {
            return total[0];
        }
        boolean[] stuck = {false};
        Set<Dated> candidates = oldest(wallMillis, (path, cause) -> {
            stuck[0] = true;
            failures.accept(path, cause);
        });
        for (Dated oldest : candidates) {
            // Files that cannot be deleted may fill the whole limit. They must not make every new file go at once.
            if (stuck[0] && oldest.millis() > wallMillis - DAY) {
                break;
            }
            long size = oldest.file().toFile().length();
            try {
                if ((double) total[0] > (double) limitBytes * (1 - SLACK) && Files.deleteIfExists(oldest.file())) {
                    total[0] -= size;
                    deleted.accept(oldest.file(), size);
                }
            } catch (IOException e) {
                stuck[0] = true;
                failures.accept(oldest.file(), e);
            }
        }
        return total[0];
    }

    /**
     * A file is dated by the later of the sink's time and the feeder's, since either may have begun without a clock.
     */
    private Set<Dated> oldest(long wallMillis, BiConsumer<Path, IOException> failures) {
        newestNameMillis = wallMillis;
        ArchiveFormat.forEachFile(
                folder,
                file -> newestNameMillis = Math.max(newestNameMillis, ArchiveFormat.begunMillis(file)),
                failures);
        TreeSet<Dated> oldest =
                new TreeSet<>(Comparator.comparingLong(Dated::millis).thenComparing(Dated::file));
        ArchiveFormat.forEachFile(
                folder,
                file -> {
                    long named = ArchiveFormat.begunMillis(file);
                    if (!Files.isWritable(requireNonNull(file.getParent()))) {
                        // Otherwise the files of one such folder could fill the whole list.
                        throw new AccessDeniedException(file.toString());
                    }
                    // A file that is too new by its name alone need not be opened.
                    if ((oldest.size() < MAX_REMEMBERED || named < oldest.last().millis())
                            && ArchiveFormat.formatOf(file) > 0) {
                        long stated = ArchiveReader.timesOf(file).latest();
                        oldest.add(new Dated(
                                file, stated > newestNameMillis + MAX_AHEAD_MILLIS ? named : Math.max(named, stated)));
                    }
                    if (oldest.size() > MAX_REMEMBERED) {
                        oldest.pollLast();
                    }
                },
                failures);
        return oldest;
    }
}

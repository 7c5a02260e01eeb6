package tally.feeder.archive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.TreeSet;

/** Holds the archive within its limit by deleting its oldest files, and never anything that a sink did not write. */
final class Retention {
    /** The oldest files that one look through the archive remembers. */
    private static final int MAX_REMEMBERED = 4096;

    private static final Comparator<Path> BY_AGE =
            Comparator.comparing(Path::getFileName).thenComparing(Comparator.naturalOrder());

    /** Is told of a file before it is deleted. */
    interface Closer {
        void close(Path file) throws IOException;
    }

    private final Path folder;
    private final long limitBytes;
    private final TreeSet<Path> oldest = new TreeSet<>(BY_AGE);
    private volatile long totalBytes = -1;

    /** A limit of 0 is none. */
    Retention(Path folder, long limitBytes) {
        this.folder = folder;
        this.limitBytes = limitBytes;
    }

    /** Under a small limit, files are begun more often than hourly, so that deleting one does not delete all. */
    long maxFileBytes() {
        return limitBytes == 0 ? Long.MAX_VALUE : limitBytes / 8;
    }

    void added(long bytes) {
        long before = totalBytes;
        totalBytes = before < 0 ? before : before + bytes;
    }

    long totalBytes() {
        return Math.max(0, totalBytes);
    }

    void enforce(Closer closer) throws IOException {
        if (totalBytes < 0 || (limitBytes > 0 && totalBytes > limitBytes && oldest.isEmpty())) {
            scan();
        }
        while (limitBytes > 0 && totalBytes > limitBytes && !oldest.isEmpty()) {
            Path file = requireNonNull(oldest.pollFirst());
            if (!Files.exists(file)) {
                // Somebody is tidying up, so the total is no longer known.
                scan();
                continue;
            }
            closer.close(file);
            added(-Files.size(file));
            Files.delete(file);
        }
    }

    private void scan() throws IOException {
        long total = 0;
        oldest.clear();
        try (DirectoryStream<Path> feeders = ArchiveFormat.feederFolders(folder)) {
            for (Path feeder : feeders) {
                try (DirectoryStream<Path> files = ArchiveFormat.files(feeder)) {
                    for (Path file : files) {
                        if (isOwn(file)) {
                            total += Files.size(file);
                            oldest.add(file);
                        }
                        if (oldest.size() > MAX_REMEMBERED) {
                            oldest.pollLast();
                        }
                    }
                }
            }
        }
        totalBytes = total;
    }

    private static boolean isOwn(Path file) throws IOException {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || !Files.isReadable(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(ArchiveFormat.HEADING_BYTES);
            return Arrays.equals(start, Arrays.copyOf(ArchiveFormat.heading(), start.length));
        }
    }
}

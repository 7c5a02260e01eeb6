package tally.feeder.archive;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.BoundedMap;
import tally.feeder.wire.SignedBatch;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** One feeder's folder: the file that is being appended to, and the last batch of each recent boot that it holds. */
final class FeederArchive {
    private static final int MAX_BOOTS = 8;
    private static final int RECOVERED_FILES = 3;
    /** Four full batches; and if those are lost, more than a feeder's whole backlog. */
    private static final long[] TAIL_BYTES = {256 << 10, 8 << 20};

    private record Current(Path file, FileChannel channel, long hour) {}

    private final Path folder;
    private final long maxFileBytes;
    private final Map<Long, Long> lastSequence = new BoundedMap<>(MAX_BOOTS);
    private boolean recovered;
    private byte @Nullable [] info;
    private @Nullable Current current;
    private long unsyncedSince = NEVER;

    FeederArchive(Path folder, long maxFileBytes) {
        this.folder = folder;
        this.maxFileBytes = maxFileBytes;
    }

    /** Takes note of an info even while nothing can be written, for the next file begins with it. */
    boolean isNew(ArchiveWriter.Item item) {
        if (item.batch() != null) {
            return true;
        }
        boolean changed = !Arrays.equals(info, item.signed());
        info = item.signed();
        return changed;
    }

    /** Returns the bytes written, which are none for a batch that an earlier run has archived. */
    long append(ArchiveWriter.Item item, long now) throws IOException {
        if (!recovered) {
            recover();
        }
        VerifiedBatch batch = item.batch();
        if (batch != null && batch.sequence() <= lastSequence.getOrDefault(batch.boot(), -1L)) {
            return 0;
        }
        long written = 0;
        boolean fresh = current == null
                || current.hour() != item.wallMillis() / HOUR
                || current.channel().position() >= maxFileBytes;
        if (fresh) {
            written += begin(item.wallMillis());
        }
        if (batch != null || !fresh) {
            written += write(SignedRecord.head(batch != null, item.signed().length), ByteBuffer.wrap(item.signed()));
        }
        if (batch != null) {
            lastSequence.put(batch.boot(), batch.sequence());
        }
        unsyncedSince = Math.min(unsyncedSince, now);
        return written;
    }

    @Nullable
    Path file() {
        return current == null ? null : current.file();
    }

    long unsyncedSince() {
        return unsyncedSince;
    }

    void sync() throws IOException {
        unsyncedSince = NEVER;
        if (current != null) {
            current.channel().force(false);
            // A new file is safe only with its folders' entries. This also shows if somebody has deleted it.
            for (Path each : List.of(current.file(), folder, requireNonNull(folder.getParent()))) {
                try (FileChannel entry = FileChannel.open(each)) {
                    entry.force(false);
                }
            }
        }
    }

    void closeUnlessIn(long hour) throws IOException {
        if (current != null && current.hour() != hour) {
            close();
        }
    }

    void close() throws IOException {
        if (current != null) {
            try {
                sync();
            } finally {
                current.channel().close();
                current = null;
            }
        }
    }

    private long begin(long wallMillis) throws IOException {
        close();
        Files.createDirectories(folder);
        long named = wallMillis;
        while (Files.exists(folder.resolve(ArchiveFormat.fileName(named)), LinkOption.NOFOLLOW_LINKS)) {
            named++;
        }
        Path file = folder.resolve(ArchiveFormat.fileName(named));
        current = new Current(
                file,
                FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.APPEND),
                wallMillis / HOUR);
        ByteBuffer heading = ByteBuffer.wrap(ArchiveFormat.heading());
        try {
            return info == null
                    ? write(heading)
                    : write(heading, SignedRecord.head(false, info.length), ByteBuffer.wrap(info));
        } catch (IOException e) {
            // Or a disk that takes names and no data would collect an empty file at every retry.
            Files.delete(file);
            throw e;
        }
    }

    private long write(ByteBuffer... parts) throws IOException {
        long written = 0;
        while (parts[parts.length - 1].hasRemaining()) {
            written += requireNonNull(current).channel().write(parts);
        }
        return written;
    }

    /** After a restart the feeder sends its last seconds again, and the ends of the newest files say which are here. */
    private void recover() throws IOException {
        TreeSet<Path> newest = new TreeSet<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = ArchiveFormat.files(folder)) {
                for (Path file : files) {
                    // Files that a quick series of restarts left without a batch must not hide the one before.
                    if (newest.add(file) && newest.size() > 16 * RECOVERED_FILES) {
                        newest.pollFirst();
                    }
                }
            }
        }
        int left = RECOVERED_FILES;
        for (Path file : newest.descendingSet()) {
            left -= left > 0 && Files.isReadable(file) && readTail(file) ? 1 : 0;
        }
        recovered = true;
    }

    private boolean readTail(Path file) throws IOException {
        boolean found = false;
        for (int i = 0; i < TAIL_BYTES.length && !found; i++) {
            try (RecordReader reader = new RecordReader(file)) {
                reader.skipTo(Files.size(file) - TAIL_BYTES[i]);
                for (ArchiveEntry next = reader.next(); next != null; next = reader.next()) {
                    if (next instanceof ArchiveEntry.Batch read && isGenuine(read.batch())) {
                        lastSequence.merge(read.batch().boot(), read.batch().sequence(), Math::max);
                        found = true;
                    }
                }
            }
        }
        return found;
    }

    private static boolean isGenuine(SignedBatch batch) {
        try {
            return new VerifiedBatch(batch).sequence() >= 0;
        } catch (ProtocolException e) {
            return false;
        }
    }
}

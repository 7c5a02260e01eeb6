package tally.feeder.archive;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.BoundedMap;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** One feeder's folder: the file that is being appended to, and the last batch of each recent boot that it holds. */
final class FeederArchive {
    static final int MAX_BOOTS = 8;

    private record Current(Path file, FileChannel channel, long hour) {}

    private final PublicKey key;
    private final Consumer<ArchiveEnd> ends;
    private final Path folder;
    private final long maxFileBytes;
    private final Map<Long, Long> lastSequence = new BoundedMap<>(MAX_BOOTS);
    private boolean recovered;
    private byte @Nullable [] info;
    private @Nullable Current current;
    private long unsyncedSince = NEVER;

    /** {@code ends} is told once where the archive ended before. */
    FeederArchive(PublicKey key, Path folder, long maxFileBytes, Consumer<ArchiveEnd> ends) {
        this.key = key;
        this.ends = ends;
        this.folder = folder;
        this.maxFileBytes = maxFileBytes;
    }

    /** Takes note of an info even while nothing can be written, for the next file begins with it. */
    boolean isNew(ArchiveWriter.Item item) {
        if (item.batch() != null || item.signed().length == 0) {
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
        } else if (batch == null && (item.signed().length == 0 || current == null)) {
            // Only a batch begins a file, or made-up keys could fill the disk with folders for the price of a
            // handshake.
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

    private void recover() throws IOException {
        ArchiveEnd end = ArchiveEnds.find(key, folder);
        if (end != null) {
            end.heads().forEach(head -> lastSequence.put(head.boot(), head.sequence()));
            ends.accept(end);
        }
        recovered = true;
    }
}

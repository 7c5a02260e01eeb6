package tally.feeder.archive.format;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Wire;

/** Reads one file of either format forwards and in fixed memory, whatever it holds, and goes on after damage. */
public sealed interface ArchiveReader extends Closeable permits RecordReader, BlockReader {
    /** A stretch of the file that has been read. The work of making entries of it can be left to another thread. */
    interface Chunk {
        List<ArchiveEntry> entries();
    }

    /** Opens a file of any format. In a packed file, blocks that lie wholly outside {@code wanted} are passed over. */
    static ArchiveReader open(Path file, TimeSpan wanted) throws IOException {
        ByteWindow window = new ByteWindow(file);
        try {
            return BlockReader.startsIn(window) ? new BlockReader(window, wanted) : new RecordReader(window);
        } catch (IOException e) {
            window.close();
            throw e;
        }
    }

    /**
     * Returns the times that a file states, without verifying them. A packed file has them in its head. For any other
     * file the latest time comes from its last batches, and the earliest is the lowest long.
     */
    static TimeSpan timesOf(Path file) throws IOException {
        try (ArchiveReader reader = open(file, TimeSpan.ALL)) {
            if (reader instanceof BlockReader packed && packed.times() != null) {
                return packed.times();
            }
            reader.skipTo(Files.size(file) - 2 * Wire.MAX_BATCH_BYTES - 1024);
            long[] latest = {Long.MIN_VALUE};
            reader.forEach(entry -> latest[0] = entry instanceof ArchiveEntry.Batch read
                    ? Math.max(latest[0], read.batch().wallMillis())
                    : latest[0]);
            return new TimeSpan(Long.MIN_VALUE, latest[0]);
        }
    }

    /** Returns the next chunk, or null at the end of the file. */
    @Nullable
    Chunk next() throws IOException;

    long position();

    /** Is told the times that a stretch of a file states. */
    interface TimeVisitor {
        void visit(long offset, TimeSpan times);
    }

    /** Visits the times of each batch, or in a packed file of each block, without verifying or unpacking anything. */
    default void forEachTime(TimeVisitor visitor) throws IOException {
        forEach(entry -> {
            if (entry instanceof ArchiveEntry.Batch read) {
                visitor.visit(entry.offset(), TimeSpan.NONE.with(read.batch().wallMillis()));
            }
        });
    }

    /** Goes on with the first record or block at or after this offset. */
    void skipTo(long offset) throws IOException;

    default void forEach(Consumer<ArchiveEntry> visitor) throws IOException {
        for (Chunk chunk = next(); chunk != null; chunk = next()) {
            chunk.entries().forEach(visitor);
        }
    }

    @Override
    void close();
}

package tally.feeder.archive.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes the records of an archive file again in the packed format. */
public final class PackedFileWriter {
    private final FileChannel out;
    private BlockPacker block = new BlockPacker(null);
    private TimeSpan times = TimeSpan.NONE;
    private byte @Nullable [] info;

    private PackedFileWriter(FileChannel out) {
        this.out = out;
    }

    /** Returns false if the file holds anything but whole records. What was written is then of no use. */
    public static boolean write(Path file, FileChannel out) throws IOException {
        return new PackedFileWriter(out).copy(file);
    }

    private boolean copy(Path file) throws IOException {
        // A file without receipts stays readable for the releases that do not know them.
        int format = ArchiveFormat.formatOf(file) == ArchiveFormat.EARLIER_PLAIN
                ? ArchiveFormat.EARLIER_PACKED
                : ArchiveFormat.PACKED;
        put(ByteBuffer.allocate(ArchiveFormat.HEADING_BYTES + BlockHead.BYTES).put(0, ArchiveFormat.heading(format)));
        try (ArchiveReader reader = ArchiveReader.open(file, TimeSpan.ALL)) {
            for (ArchiveReader.Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
                for (ArchiveEntry entry : chunk.entries()) {
                    if (!add(entry)) {
                        return false;
                    }
                }
            }
        }
        put(block.finish());
        BlockHead head = new BlockHead(times, out.position() - ArchiveFormat.HEADING_BYTES - BlockHead.BYTES, 0);
        out.position(ArchiveFormat.HEADING_BYTES);
        put(head.toBytes(BlockHead.OF_FILE));
        return true;
    }

    private boolean add(ArchiveEntry entry) throws IOException {
        if (entry instanceof ArchiveEntry.Batch read) {
            beginBlockUnless(block.hasRoomFor(read.batch()));
            block.add(read.batch());
            times = times.with(read.batch().wallMillis());
            return true;
        } else if (entry instanceof ArchiveEntry.Info read) {
            beginBlockUnless(block.hasRoomFor(read.signed().length));
            info = read.signed();
            block.addInfo(info);
            return true;
        } else if (entry instanceof ArchiveEntry.Arrival read) {
            beginBlockUnless(block.hasRoomFor(read.signed().length));
            block.addReceipt(read.signed());
            return true;
        }
        return false;
    }

    private void beginBlockUnless(boolean hasRoom) throws IOException {
        if (!hasRoom) {
            put(block.finish());
            block = new BlockPacker(info);
        }
    }

    private void put(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            out.write(bytes);
        }
    }
}

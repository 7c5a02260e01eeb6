package tally.feeder.archive;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import tally.feeder.wire.SignedRecord;

/** One file in format 1 that is being written. */
public final class RecordFile implements Closeable {
    private final Path path;
    private final FileChannel channel;
    private final Object identity;

    /** Makes a new one in the folder, named for this time or the first free millisecond after it. */
    public RecordFile(Path folder, long wallMillis) throws IOException {
        Files.createDirectories(folder);
        long named = wallMillis;
        while (Files.exists(folder.resolve(ArchiveFormat.fileName(named)), LinkOption.NOFOLLOW_LINKS)) {
            named++;
        }
        path = folder.resolve(ArchiveFormat.fileName(named));
        channel = FileChannel.open(
                path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.READ);
        try {
            identity = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
            write(ByteBuffer.wrap(ArchiveFormat.heading(1)));
        } catch (IOException e) {
            // Or a disk that takes names and no data would collect an empty file at every retry.
            channel.close();
            Files.deleteIfExists(path);
            throw e;
        }
    }

    public void append(boolean batch, byte[] signed) throws IOException {
        write(SignedRecord.head(batch, signed.length), ByteBuffer.wrap(signed));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    Path path() {
        return path;
    }

    long size() throws IOException {
        return channel.position();
    }

    /** False once somebody has moved, deleted or replaced it. */
    boolean isInPlace() throws IOException {
        try {
            return identity.equals(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    /** Appends what this one holds from an offset on, which can still be read when it has lost its name. */
    void copyTo(RecordFile other, long from) throws IOException {
        for (long at = from; at < Math.min(size(), channel.size()); ) {
            at += channel.transferTo(at, size() - at, other.channel);
        }
    }

    void sync() throws IOException {
        channel.force(false);
        // A new file is safe only with its folders' entries.
        Path folder = requireNonNull(path.getParent());
        for (Path each : List.of(folder, requireNonNull(folder.toAbsolutePath().getParent()))) {
            try (FileChannel entries = FileChannel.open(each)) {
                entries.force(false);
            } catch (NoSuchFileException moved) {
                // The next look at whether it is in place deals with that.
            }
        }
    }

    private void write(ByteBuffer... parts) throws IOException {
        while (parts[parts.length - 1].hasRemaining()) {
            channel.write(parts);
        }
    }
}

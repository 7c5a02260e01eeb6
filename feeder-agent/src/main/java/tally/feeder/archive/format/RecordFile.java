package tally.feeder.archive.format;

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

/** One plain file that is being written. */
public final class RecordFile implements Closeable {
    private final Path path;
    private final FileChannel channel;
    private final Object identity;
    private long size;

    /** Makes a new file in the folder, named for this time or the first free millisecond after it. */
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
            write(ByteBuffer.wrap(ArchiveFormat.heading(ArchiveFormat.PLAIN)));
        } catch (IOException e) {
            // The file is removed, because a disk that takes names but no data would collect an empty file at every
            // retry.
            channel.close();
            Files.deleteIfExists(path);
            throw e;
        }
    }

    public void append(SignedRecord kind, byte[] signed) throws IOException {
        write(kind.head(signed.length), ByteBuffer.wrap(signed));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    public Path path() {
        return path;
    }

    public long size() {
        return size;
    }

    /** Returns false once somebody has moved, deleted or replaced the file. */
    public boolean isInPlace() throws IOException {
        try {
            return identity.equals(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    /** Appends this file's content from an offset on to the other file. That works even after this file was deleted. */
    public void copyTo(RecordFile other, long from) throws IOException {
        for (long at = from; at < Math.min(size(), channel.size()); ) {
            at += channel.transferTo(at, size() - at, other.channel);
        }
        other.size = other.channel.position();
    }

    public void sync() throws IOException {
        channel.force(false);
        // A new file survives a power cut only if the entries of its folders are synced too.
        Path folder = requireNonNull(path.getParent());
        for (Path each : List.of(folder, requireNonNull(folder.toAbsolutePath().getParent()))) {
            try (FileChannel entries = FileChannel.open(each)) {
                entries.force(false);
            } catch (NoSuchFileException moved) {
                // Somebody has moved the folder. The next call of isInPlace notices that.
            }
        }
    }

    private void write(ByteBuffer... parts) throws IOException {
        while (parts[parts.length - 1].hasRemaining()) {
            size += channel.write(parts);
        }
    }
}

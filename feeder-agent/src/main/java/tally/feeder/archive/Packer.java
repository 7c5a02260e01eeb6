package tally.feeder.archive;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** Replaces a finished file with its packed form, once that has been read back and synced. */
final class Packer {
    /** In the feeder's folder. What a kill leaves under this name is removed by the next look at that folder. */
    static final String TEMPORARY = "packing.tmp";

    private final FileChannel out;
    private BlockPacker block = new BlockPacker(null);
    private TimeSpan times = TimeSpan.NONE;
    private byte @Nullable [] info;

    private Packer(FileChannel out) {
        this.out = out;
    }

    /** Returns false, and changes nothing, if the file holds anything but whole records or was written to meanwhile. */
    static boolean pack(Path file) throws IOException {
        Path temporary = file.resolveSibling(TEMPORARY);
        PosixFileAttributes before = Files.readAttributes(file, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        try (FileChannel out = FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            if (!new Packer(out).write(file)) {
                return false;
            }
            Files.setPosixFilePermissions(temporary, before.permissions());
            Files.setLastModifiedTime(temporary, before.lastModifiedTime());
            out.force(true);
            if (!MessageDigest.isEqual(digest(file), digest(temporary))) {
                throw new IOException("what was packed does not read back");
            }
            BasicFileAttributes after =
                    Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (after.size() != before.size() || !after.lastModifiedTime().equals(before.lastModifiedTime())) {
                return false;
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private boolean write(Path file) throws IOException {
        put(ByteBuffer.allocate(ArchiveFormat.HEADING_BYTES + BlockHead.BYTES).put(0, ArchiveFormat.heading(2)));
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

    /** Of all its records, in order. A batch's hash stands for its bytes. */
    private static byte[] digest(Path file) throws IOException {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        try (ArchiveReader reader = ArchiveReader.open(file, TimeSpan.ALL)) {
            reader.forEach(entry -> {
                if (entry instanceof ArchiveEntry.Batch read) {
                    digest.update(read.batch().hash());
                } else if (entry instanceof ArchiveEntry.Info read) {
                    digest.update(read.signed(), 0, read.repeated() ? 0 : read.signed().length);
                } else {
                    digest.update((byte) 0);
                }
            });
        }
        return digest.digest();
    }
}

package tally.feeder.archive.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import tally.feeder.archive.format.ArchiveEntry;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.PackedFileWriter;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.runtime.linux.FileAccess;

/** Replaces a finished file with its packed form, once that has been read back and synced. */
final class Packer {
    /**
     * The packed file is written under this name in the feeder's folder. The next round removes what a kill leaves
     * there.
     */
    static final String TEMPORARY = "packing.tmp";

    private Packer() {}

    /** Returns false, and changes nothing, if the file holds anything but whole records or was written to meanwhile. */
    static boolean pack(Path file) throws IOException {
        Path temporary = file.resolveSibling(TEMPORARY);
        BasicFileAttributes before = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        try (FileChannel out = FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            FileAccess.copy(file, temporary);
            if (!PackedFileWriter.write(file, out)) {
                return false;
            }
            // Only the owner may set a date, so this fails on an exFAT disk that is mounted for another user.
            temporary.toFile().setLastModified(before.lastModifiedTime().toMillis());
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
            temporary.toFile().delete();
        }
    }

    /** Returns a digest of all the file's records, in order. A batch's hash stands for its bytes. */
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
                } else if (entry instanceof ArchiveEntry.Arrival read) {
                    digest.update(read.signed());
                } else {
                    digest.update((byte) 0);
                }
            });
        }
        return digest.digest();
    }
}

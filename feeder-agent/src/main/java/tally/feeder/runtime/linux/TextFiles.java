package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Small text files, read within a limit and written whole or not at all. */
public final class TextFiles {
    public static final String PRIVATE = "rw-------";
    public static final String READABLE = "rw-r--r--";

    /** This is above the size of a full hints file, which is the largest file that this program reads whole. */
    private static final int MAX_BYTES = 256 * 1024;

    private static final Set<OpenOption> CREATING = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);

    /** A step in writing a file. */
    private interface Step {
        void apply(Path temporary) throws IOException;
    }

    private TextFiles() {}

    /** Reads UTF-8, and leaves out a byte-order mark. */
    public static String read(Path file, OpenOption... how) throws IOException {
        String text = new String(readBytes(file, how), UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public static byte[] readBytes(Path file, OpenOption... how) throws IOException {
        try (InputStream in = Files.newInputStream(file, how)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it is larger than " + MAX_BYTES / 1024 + " KiB");
            }
            return bytes;
        }
    }

    /**
     * Reads a file in a state folder. If that folder is another user's, no link is followed, because that user could
     * point it anywhere.
     */
    public static String readState(Path file) throws IOException {
        if (mayFollowLinksIn(folderOf(file))) {
            return read(file);
        } else if (!Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isRegularFile()) {
            throw new IOException("it is no plain file, and a link in another user's folder is not followed");
        }
        return read(file, LinkOption.NOFOLLOW_LINKS);
    }

    public static void replace(Path file, String text, String permissions) throws IOException {
        write(
                file,
                text.getBytes(UTF_8),
                temporary -> handOver(temporary, permissions),
                temporary -> rename(temporary, file));
    }

    /** Replaces a file that changes all the time. Everybody may read it, and it is never forced to the disk. */
    public static void publish(Path file, String text) throws IOException {
        // This is far cheaper than the careful way. Making the file anew follows no link that stood in its place.
        Path temporary = file.resolveSibling(file.getFileName() + ".new");
        temporary.toFile().delete();
        try (FileChannel out = FileChannel.open(temporary, CREATING)) {
            writeAll(out, text.getBytes(UTF_8));
        }
        setPermissions(temporary, READABLE);
        rename(temporary, file);
    }

    /**
     * Makes a file, and throws {@link FileAlreadyExistsException} if it exists. It uses a hard link where it can,
     * because a rename could replace a file that appears at the last moment.
     */
    public static void create(Path file, String text, String permissions) throws IOException {
        write(file, text.getBytes(UTF_8), temporary -> handOver(temporary, permissions), temporary -> {
            try {
                Files.createLink(file, temporary);
            } catch (FileSystemException noLinksOrInTheWay) {
                Files.move(temporary, file);
            }
        });
    }

    /**
     * Removes the temporary files that a kill or a power cut has left in a folder that this process holds. Those of
     * the file {@code except} stay.
     */
    public static void removeUnfinished(Path folder, String except) {
        File[] files = folder.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            if (file.getName().startsWith(".")
                    && file.getName().endsWith(".new")
                    && !file.getName().startsWith("." + except)) {
                file.delete();
            }
        }
    }

    /**
     * Replaces a file's content unless it is no longer the expected one, and keeps its owner, group, mode and access
     * list.
     */
    public static void rewrite(Path file, byte[] expected, byte[] content) throws IOException {
        Path real = file.toRealPath();
        // The lock is on the file that is replaced, so whoever waited for it then finds other content.
        StateLock lock = StateLock.await(real);
        try (lock) {
            if (!Arrays.equals(expected, readBytes(real))) {
                throw new IOException("it was changed meanwhile; run the command again");
            }
            write(
                    real,
                    content,
                    temporary -> Files.copy(
                            real, temporary, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES),
                    temporary -> rename(temporary, real));
        }
    }

    /** Returns the cause in words. For the commonest causes, Java's own message is only the file's name. */
    public static String explain(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        } else if (failure instanceof AccessDeniedException) {
            return "no permission";
        } else if (failure instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is in the way";
        }
        return failure instanceof FileSystemException e && e.getReason() != null
                ? e.getReason()
                : String.valueOf(failure.getMessage());
    }

    static boolean mayFollowLinksIn(Path folder) throws IOException {
        Object owner = Files.getAttribute(folder, "unix:uid");
        return owner.equals(0) || owner.equals(Libc.geteuid());
    }

    private static void write(Path file, byte[] content, Step prepare, Step place) throws IOException {
        Path temporary = Files.createTempFile(folderOf(file), "." + file.getFileName(), ".new");
        try {
            prepare.apply(temporary);
            try (FileChannel out = FileChannel.open(
                    temporary,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    LinkOption.NOFOLLOW_LINKS)) {
                writeAll(out, content);
                out.force(true);
            }
            place.apply(temporary);
            try (FileChannel entries = FileChannel.open(folderOf(file))) {
                entries.force(true);
            }
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static void writeAll(FileChannel out, byte[] content) throws IOException {
        for (ByteBuffer left = ByteBuffer.wrap(content); left.hasRemaining(); ) {
            out.write(left);
        }
    }

    private static void rename(Path temporary, Path file) throws IOException {
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    /** What root writes under sudo belongs to the folder's owner, or the service could not read it. */
    private static void handOver(Path file, String permissions) throws IOException {
        // A temporary file is private already, and a file system without modes would refuse to be told so.
        if (!permissions.equals(PRIVATE)) {
            setPermissions(file, permissions);
        }
        if (Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS).equals(0)) {
            copyOwner(folderOf(file), file);
        }
    }

    private static void setPermissions(Path file, String permissions) throws IOException {
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                .setPermissions(PosixFilePermissions.fromString(permissions));
    }

    private static void copyOwner(Path from, Path to) throws IOException {
        for (String id : List.of("unix:gid", "unix:uid")) {
            Files.setAttribute(to, id, Files.getAttribute(from, id), LinkOption.NOFOLLOW_LINKS);
        }
    }
}

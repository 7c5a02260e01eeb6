package tally.feeder.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Small text files, read within a limit and written whole or not at all. */
public final class TextFiles {
    public static final String PRIVATE = "rw-------";
    public static final String READABLE = "rw-r--r--";

    /** Above a full hints file, which is the largest that this program reads. */
    private static final int MAX_BYTES = 256 * 1024;

    private TextFiles() {}

    /** UTF-8, less a byte-order mark. */
    public static String read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it is larger than " + MAX_BYTES / 1024 + " KiB");
            }
            String text = new String(bytes, UTF_8);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        }
    }

    public static void replace(Path file, String text, String permissions) throws IOException {
        write(file, text, permissions, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Throws {@link FileAlreadyExistsException} sooner than replace anything. */
    public static void create(Path file, String text, String permissions) throws IOException {
        write(file, text, permissions);
    }

    /** The cause in words. Java's own message for the commonest ones is only the file's name. */
    public static String explain(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        } else if (failure instanceof AccessDeniedException) {
            return "no permission";
        } else if (failure instanceof FileAlreadyExistsException exists) {
            return exists.getFile() + " is in the way";
        }
        return String.valueOf(failure instanceof FileSystemException e ? e.getReason() : failure.getMessage());
    }

    private static void write(Path file, String text, String permissions, StandardCopyOption... how)
            throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Path temporary = Files.createTempFile(folder, "." + file.getFileName(), ".new");
        try {
            try (FileChannel out = FileChannel.open(temporary, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
                Channels.newOutputStream(out).write(text.getBytes(UTF_8));
                handOver(temporary, folder, permissions);
                out.force(true);
            }
            Files.move(temporary, file, how);
            try (FileChannel entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** What root writes under sudo belongs to the folder's owner, or the service could not read it. */
    private static void handOver(Path file, Path folder, String permissions) throws IOException {
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                .setPermissions(PosixFilePermissions.fromString(permissions));
        if (Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS).equals(0)) {
            for (String id : List.of("unix:gid", "unix:uid")) {
                Files.setAttribute(file, id, Files.getAttribute(folder, id), LinkOption.NOFOLLOW_LINKS);
            }
        }
    }
}

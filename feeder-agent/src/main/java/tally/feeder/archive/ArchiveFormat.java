package tally.feeder.archive;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** What both formats share: a folder for each feeder, files that are named for when they were begun, and a heading. */
@SuppressWarnings("StreamResourceLeak") // The callers close the listings.
public final class ArchiveFormat {
    public static final String SUFFIX = ".tally";
    static final int HEADING_BYTES = 16;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern FILE_NAME = Pattern.compile("\\d{8}T\\d{6}\\.\\d{3}Z\\.tally");
    private static final Pattern FOLDER_NAME = Pattern.compile("[0-9a-f]{64}");

    private ArchiveFormat() {}

    static byte[] heading(int format) {
        return ("tally archive " + format + "\n").getBytes(US_ASCII);
    }

    static boolean isHeading(int format, byte[] bytes, int at) {
        return Arrays.equals(heading(format), 0, HEADING_BYTES, bytes, at, at + HEADING_BYTES);
    }

    public static boolean isFeederFolder(String name) {
        return FOLDER_NAME.matcher(name).matches();
    }

    /** Of a file that is named as a sink names them, or the lowest long if that is no date. */
    static long begunMillis(Path file) {
        try {
            return Instant.from(TIME.parse(file.getFileName().toString().replace(SUFFIX, "")))
                    .toEpochMilli();
        } catch (DateTimeException e) {
            return Long.MIN_VALUE;
        }
    }

    static String fileName(long wallMillis) {
        return TIME.format(Instant.ofEpochMilli(wallMillis)) + SUFFIX;
    }

    /** Is shown files. */
    interface Visitor {
        void visit(Path file) throws IOException;
    }

    /** Visits the plain files that are named as a sink names them. One that somebody removes meanwhile is passed over. */
    static void forEachFile(Path archive, Visitor visitor) throws IOException {
        try (DirectoryStream<Path> feeders = feederFolders(archive)) {
            for (Path feeder : feeders) {
                try (DirectoryStream<Path> files = files(feeder)) {
                    for (Path file : files) {
                        visitIfThere(file, visitor);
                    }
                } catch (NoSuchFileException removed) {
                    // Somebody is tidying up.
                }
            }
        } catch (DirectoryIteratorException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static void visitIfThere(Path file, Visitor visitor) throws IOException {
        try {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                visitor.visit(file);
            }
        } catch (NoSuchFileException removed) {
            // Somebody is tidying up.
        }
    }

    /** 1 or 2 by its heading, of which a power cut may have left only the start; 0 if no sink wrote it. */
    static int formatOf(Path file) throws IOException {
        if (!Files.isReadable(file)) {
            return 0;
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(HEADING_BYTES);
            return Arrays.equals(start, Arrays.copyOf(heading(1), start.length))
                    ? 1
                    : Arrays.equals(start, heading(2)) ? 2 : 0;
        }
    }

    /** The folders in an archive that are named as a sink names them. Links are not followed. */
    static DirectoryStream<Path> feederFolders(Path archive) throws IOException {
        return Files.newDirectoryStream(
                archive, path -> isNamed(path, FOLDER_NAME) && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS));
    }

    /** The files in a feeder's folder that are named as a sink names them. */
    static DirectoryStream<Path> files(Path feederFolder) throws IOException {
        return Files.newDirectoryStream(feederFolder, path -> isNamed(path, FILE_NAME));
    }

    private static boolean isNamed(Path path, Pattern name) {
        return name.matcher(path.getFileName().toString()).matches();
    }
}

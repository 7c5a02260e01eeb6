package tally.feeder.archive.format;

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
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** What all formats share: a folder for each feeder, files that are named for when they were begun, and a heading. */
@SuppressWarnings("StreamResourceLeak") // The callers close the listings.
public final class ArchiveFormat {
    public static final String SUFFIX = ".tally";
    static final int HEADING_BYTES = 16;

    // A file's heading names one of these formats. The two earlier ones are the same without receipts.
    public static final int PLAIN = 3;
    public static final int PACKED = 4;
    static final int EARLIER_PLAIN = 1;
    static final int EARLIER_PACKED = 2;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern FILE_NAME = Pattern.compile("\\d{8}T\\d{6}\\.\\d{3}Z\\.tally");
    private static final Pattern FOLDER_NAME = Pattern.compile("[0-9a-f]{64}");

    private ArchiveFormat() {}

    public static byte[] heading(int format) {
        return ("tally archive " + format + "\n").getBytes(US_ASCII);
    }

    /** Returns the format that these first bytes of a file name, or 0. A heading that is cut short counts as plain. */
    static int formatOf(byte[] start, int length) {
        for (int format = EARLIER_PLAIN; format <= PACKED; format++) {
            if (Arrays.equals(heading(format), 0, length, start, 0, length)
                    && (length == HEADING_BYTES || !isPacked(format))) {
                return format;
            }
        }
        return 0;
    }

    static boolean isPacked(int format) {
        return format == PACKED || format == EARLIER_PACKED;
    }

    public static boolean isFeederFolder(String name) {
        return FOLDER_NAME.matcher(name).matches();
    }

    /** Returns the time that a sink has put into a file's name, or the lowest long if the name is no date. */
    public static long begunMillis(Path file) {
        try {
            return Instant.from(TIME.parse(file.getFileName().toString().replace(SUFFIX, "")))
                    .toEpochMilli();
        } catch (DateTimeException e) {
            return Long.MIN_VALUE;
        }
    }

    public static String fileName(long wallMillis) {
        return TIME.format(Instant.ofEpochMilli(wallMillis)) + SUFFIX;
    }

    /** Takes each file in turn. */
    public interface Visitor {
        void visit(Path file) throws IOException;
    }

    /**
     * Visits the plain files that are named as a sink names them. A file or folder that fails is handed to {@code
     * failures} and costs no other. One that somebody removes meanwhile is passed over.
     */
    public static void forEachFile(Path archive, Visitor visitor, BiConsumer<Path, IOException> failures) {
        Visitor ofFile = file -> {
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                visitor.visit(file);
            }
        };
        attempt(
                archive,
                top -> visitAll(feederFolders(top), feeder -> visitAll(files(feeder), ofFile, failures), failures),
                failures);
    }

    private static void visitAll(DirectoryStream<Path> paths, Visitor visitor, BiConsumer<Path, IOException> failures)
            throws IOException {
        try (paths) {
            paths.forEach(path -> attempt(path, visitor, failures));
        } catch (DirectoryIteratorException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static void attempt(Path path, Visitor visitor, BiConsumer<Path, IOException> failures) {
        try {
            visitor.visit(path);
        } catch (NoSuchFileException removed) {
            // Somebody has removed it meanwhile, so there is nothing to visit.
        } catch (IOException e) {
            failures.accept(path, e);
        }
    }

    /**
     * Returns the format that a file's heading names, or 0 if no sink wrote the file. A power cut may have left only
     * the start of the heading.
     */
    public static int formatOf(Path file) throws IOException {

        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(HEADING_BYTES);
            return formatOf(start, start.length);
        }
    }

    /** Returns whether a sink wrote the file, and has not packed it. */
    public static boolean isPlain(Path file) throws IOException {
        int format = formatOf(file);
        return format != 0 && !isPacked(format);
    }

    /** Lists the folders in an archive that are named as a sink names them. Links are not followed. */
    public static DirectoryStream<Path> feederFolders(Path archive) throws IOException {
        return Files.newDirectoryStream(
                archive, path -> isNamed(path, FOLDER_NAME) && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS));
    }

    /** Lists the files in a feeder's folder that are named as a sink names them. */
    public static DirectoryStream<Path> files(Path feederFolder) throws IOException {
        return Files.newDirectoryStream(feederFolder, path -> isNamed(path, FILE_NAME));
    }

    private static boolean isNamed(Path path, Pattern name) {
        return name.matcher(path.getFileName().toString()).matches();
    }
}

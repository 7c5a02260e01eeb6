package tally.feeder.archive;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;

/** Format 1: a folder for each feeder, files that sort by time, and in each a heading and then wire records. */
@SuppressWarnings("StreamResourceLeak") // The callers close the listings.
public final class ArchiveFormat {
    public static final String SUFFIX = ".tally";
    private static final String HEADING = "tally archive 1\n";
    static final int HEADING_BYTES = HEADING.length();

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern FILE_NAME = Pattern.compile("\\d{8}T\\d{6}\\.\\d{3}Z\\.tally");
    private static final Pattern FOLDER_NAME = Pattern.compile("[0-9a-f]{64}");

    private ArchiveFormat() {}

    static byte[] heading() {
        return HEADING.getBytes(US_ASCII);
    }

    static String fileName(long wallMillis) {
        return TIME.format(Instant.ofEpochMilli(wallMillis)) + SUFFIX;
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

package tally.feeder.verify;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import tally.feeder.archive.ArchiveFormat;

/** Which files are read, and in which order. Years of names would not fit in memory, so each feeder's are listed in its turn. */
final class ArchiveFiles {
    private final Faults faults;
    /** By folder name: the folders that hold archive files, and the files that were named. */
    private final Map<String, Set<Path>> origins = new TreeMap<>();

    private long totalBytes;

    ArchiveFiles(List<Path> paths, Faults faults) {
        this.faults = faults;
        paths.forEach(this::survey);
    }

    long totalBytes() {
        return totalBytes;
    }

    Set<String> folderNames() {
        return origins.keySet();
    }

    /** One feeder's files in the order of time, with copies from several archives side by side. */
    List<Path> of(String folderName) {
        Set<Path> files =
                new TreeSet<>(Comparator.comparing(Path::getFileName).thenComparing(Comparator.naturalOrder()));
        for (Path origin : requireNonNull(origins.get(folderName))) {
            if (Files.isRegularFile(origin)) {
                files.add(origin);
            } else {
                list(origin, entry -> {
                    if (isArchiveFile(entry) && Files.isRegularFile(entry)) {
                        files.add(entry);
                    }
                });
            }
        }
        return List.copyOf(files);
    }

    /** Links to folders are followed only where they were named, so there is no loop. */
    private void survey(Path path) {
        if (Files.isRegularFile(path)) {
            add(path, path);
            return;
        }
        list(path, entry -> {
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                survey(entry);
            } else if (isArchiveFile(entry) && Files.isRegularFile(entry)) {
                add(entry, path);
            } else if (isArchiveFile(entry)) {
                // Opening a pipe would wait for ever.
                faults.add(entry, 0, "not a file");
            }
        });
    }

    private void add(Path file, Path origin) {
        Path folder = file.getParent();
        origins.computeIfAbsent(folder == null ? "" : String.valueOf(folder.getFileName()), name -> new TreeSet<>())
                .add(origin);
        totalBytes += file.toFile().length();
    }

    private static boolean isArchiveFile(Path entry) {
        return entry.toString().endsWith(ArchiveFormat.SUFFIX);
    }

    private void list(Path path, Consumer<Path> visitor) {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            faults.add(path, 0, "neither a file nor a folder");
            return;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            entries.forEach(visitor);
        } catch (IOException e) {
            faults.addUnreadable(path, 0, e);
        } catch (DirectoryIteratorException e) {
            faults.add(path, 0, "cannot be listed");
        }
    }
}

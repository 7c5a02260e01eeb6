package tally.feeder.archive.query;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tally.feeder.archive.format.ArchiveFormat;

/**
 * Finds the archive files under the paths that were named. Years of file names would not fit in memory, so each folder
 * is listed only when its turn comes.
 */
final class ArchiveFiles {
    /**
     * One folder to read. {@code named} holds the files that were named one by one, and {@code whole} adds every
     * archive file in it.
     */
    record Folder(Path path, boolean whole, Set<Path> named) {
        String name() {
            return String.valueOf(path.toAbsolutePath().normalize().getFileName());
        }
    }

    private final FaultList faults;
    private final Selection selection;
    private final Set<String> wantedFolders = new HashSet<>();
    /** The folders are kept by their real paths, so that a link neither loops nor has anything read twice. */
    private final Map<Path, Folder> folders = new TreeMap<>();

    private final Set<Path> surveyed = new HashSet<>();
    private long totalBytes;

    ArchiveFiles(List<Path> paths, Selection selection, FaultList faults) {
        this.faults = faults;
        this.selection = selection;
        selection.feeders().forEach(key -> wantedFolders.add(key.toHex()));
        for (Path path : paths) {
            if (Files.isRegularFile(path)) {
                Path parent = path.getParent() == null ? Path.of("") : path.getParent();
                folders.computeIfAbsent(real(parent), key -> new Folder(parent, false, new TreeSet<>()))
                        .named()
                        .add(path);
                totalBytes += path.toFile().length();
            } else {
                survey(path);
            }
        }
    }

    long totalBytes() {
        return totalBytes;
    }

    /** Groups the folders by name. Folders of one name are copies of one feeder's folder, from several archives. */
    Collection<List<Folder>> byName() {
        return folders.values().stream()
                .collect(Collectors.groupingBy(Folder::name, TreeMap::new, Collectors.toList()))
                .values();
    }

    ReadingPlan planFor(Folder folder) {
        ReadingPlan plan = new ReadingPlan(selection.batchTimes());
        Consumer<Path> add = file -> {
            try {
                plan.add(file);
            } catch (IOException e) {
                faults.addUnreadable(file, 0, e);
            }
        };
        for (Path file : folder.named()) {
            if (!folder.whole() || !isArchiveFile(file)) {
                add.accept(file);
            }
        }
        if (folder.whole()) {
            list(folder.path(), entry -> {
                if (isArchiveFile(entry) && Files.isRegularFile(entry)) {
                    add.accept(entry);
                }
            });
        }
        return plan;
    }

    private void survey(Path path) {
        String name = new Folder(path, true, Set.of()).name();
        Path real = real(path);
        if (!surveyed.add(real)
                || (ArchiveFormat.isFeederFolder(name) && !wantedFolders.isEmpty() && !wantedFolders.contains(name))) {
            return;
        }
        list(path, entry -> {
            if (isArchiveFile(entry) && Files.isRegularFile(entry)) {
                folders.compute(
                        real, (key, known) -> new Folder(path, true, known == null ? new TreeSet<>() : known.named()));
                totalBytes += entry.toFile().length();
            } else if (Files.isDirectory(entry)) {
                survey(entry);
            } else if (isArchiveFile(entry)) {
                // Opening a pipe would wait for ever.
                faults.add(entry, 0, "not a file");
            } else if (String.valueOf(entry.getFileName()).contains(ArchiveFormat.SUFFIX + ".")) {
                faults.add(
                        entry,
                        0,
                        "it looks like an archive file and was not read; unpack or rename it so that it ends in "
                                + ArchiveFormat.SUFFIX);
            } else if (!Files.exists(entry) && Files.isSymbolicLink(entry)) {
                faults.add(entry, 0, "a link that leads nowhere; is its disk mounted?");
            } else {
                faults.addSkipped(entry);
            }
        });
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException unreadable) {
            // Listing the folder will fail too, and will say why.
            return path.toAbsolutePath();
        }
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

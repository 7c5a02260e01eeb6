package tally.feeder.archive;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import tally.feeder.system.TextFiles;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Checks every signature and chain in a set of archive files. It needs no key and no settings. */
public final class Verifier {
    private static final int MAX_FEEDERS = 20_000;

    private final Findings findings = new Findings();
    private final ChainIndex chains = new ChainIndex();

    /** By folder name: the folders that hold archive files, and the files that were named. Years of files would not fit in memory. */
    private final Map<String, Set<Path>> origins = new TreeMap<>();

    private final Consumer<VerifiedBatch> export;
    private final IntConsumer progress;
    private long totalBytes;
    private long doneBytes;

    private Verifier(Consumer<VerifiedBatch> export, IntConsumer progress) {
        this.export = export;
        this.progress = progress;
    }

    /** {@code export} gets each batch that verified once, and {@code progress} the percentage that is done. */
    public static Findings verify(List<Path> paths, Consumer<VerifiedBatch> export, IntConsumer progress) {
        Verifier verifier = new Verifier(export, progress);
        paths.forEach(verifier::survey);
        verifier.origins.values().forEach(verifier::readInOrder);
        return verifier.findings;
    }

    /** Links to folders are followed only where they were named, so there is no loop. */
    private void survey(Path path) {
        if (Files.isRegularFile(path)) {
            note(path, path);
            return;
        }
        list(path, entry -> {
            if (isArchiveFile(entry)) {
                note(entry, path);
            } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                survey(entry);
            }
        });
    }

    private void note(Path file, Path origin) {
        Path folder = file.getParent();
        origins.computeIfAbsent(folder == null ? "" : String.valueOf(folder.getFileName()), name -> new TreeSet<>())
                .add(origin);
        totalBytes += file.toFile().length();
    }

    /** One feeder's files in the order of time, with copies from several archives side by side. */
    private void readInOrder(Set<Path> ofFeeder) {
        Set<Path> files =
                new TreeSet<>(Comparator.comparing(Path::getFileName).thenComparing(Comparator.naturalOrder()));
        for (Path origin : ofFeeder) {
            if (Files.isRegularFile(origin)) {
                files.add(origin);
            } else {
                list(origin, entry -> {
                    if (isArchiveFile(entry)) {
                        files.add(entry);
                    }
                });
            }
        }
        files.forEach(this::read);
    }

    private static boolean isArchiveFile(Path entry) {
        return entry.toString().endsWith(ArchiveFormat.SUFFIX) && !Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS);
    }

    private void list(Path path, Consumer<Path> visitor) {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            // Listing a pipe would wait for ever.
            findings.fault(path, 0, "neither a file nor a folder");
            return;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            entries.forEach(visitor);
        } catch (IOException e) {
            findings.fault(path, 0, "cannot be read: " + TextFiles.explain(e));
        } catch (DirectoryIteratorException e) {
            findings.fault(path, 0, "cannot be listed");
        }
    }

    private void read(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            // Opening a pipe would wait for ever.
            findings.fault(file, 0, "not a file");
            return;
        }
        long position = 0;
        try (ArchiveReader reader = new ArchiveReader(file)) {
            for (ArchiveReader.Finding found = reader.next(); found != null; found = reader.next()) {
                take(found, file, position);
                position = reader.position();
                progress.accept((int) Math.min(100, 100 * (doneBytes + position) / Math.max(1, totalBytes)));
            }
        } catch (IOException e) {
            findings.fault(file, position, "cannot be read: " + TextFiles.explain(e));
        }
        doneBytes += position;
    }

    private void take(ArchiveReader.Finding found, Path file, long position) {
        // The reader's position before the first record is that of the heading.
        long offset = Math.max(position, ArchiveFormat.HEADING_BYTES);
        try {
            if (found instanceof ArchiveReader.Batch read) {
                count(read.batch());
            } else if (found instanceof ArchiveReader.Info read) {
                describe(read.info());
            } else if (found instanceof ArchiveReader.Fault fault) {
                findings.fault(file, fault.offset(), fault.problem());
            } else if (found instanceof ArchiveReader.TornTail torn) {
                findings.tornTail(file, torn.offset());
            }
        } catch (ProtocolException e) {
            findings.fault(file, offset, String.valueOf(e.getMessage()));
        }
    }

    private void count(VerifiedBatch batch) throws ProtocolException {
        Findings.Totals totals = totalsOf(batch.key());
        ChainIndex.Addition added = chains.add(batch);
        if (added == null) {
            totals.repeatedBatches++;
            return;
        }
        totals.boots += added.newBoot() ? 1 : 0;
        totals.missingBatches += added.missingChange();
        totals.batches++;
        totals.receptions += batch.count();
        totals.dropped += batch.dropped();
        totals.firstMillis = Math.min(totals.firstMillis, batch.wallMillis());
        totals.lastMillis = Math.max(totals.lastMillis, batch.wallMillis());
        export.accept(batch);
    }

    private void describe(ReceiverInfo info) throws ProtocolException {
        Findings.Totals totals = totalsOf(info.key());
        ReceiverInfo known = totals.info;
        totals.placeChanged |= known != null && !Objects.equals(known.place(), info.place());
        totals.info = known != null && known.issuedMillis() > info.issuedMillis() ? known : info;
    }

    private Findings.Totals totalsOf(PublicKey key) throws ProtocolException {
        if (findings.feeders().size() == MAX_FEEDERS && !findings.feeders().containsKey(key)) {
            throw new ProtocolException("more than " + MAX_FEEDERS + " feeders; verify fewer files at once");
        }
        return findings.feeders().computeIfAbsent(key, each -> new Findings.Totals());
    }
}

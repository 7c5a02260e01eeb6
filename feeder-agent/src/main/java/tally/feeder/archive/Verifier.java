package tally.feeder.archive;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import tally.feeder.host.TextFiles;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Checks every signature and chain in a set of archive files. It needs no key and no settings. */
public final class Verifier {
    private static final int MAX_FEEDERS = 20_000;

    private final Findings findings = new Findings();
    private final ChainIndex chains = new ChainIndex();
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
        // A feeder's files in the order of time, with copies from several archives side by side.
        Set<Path> files = new TreeSet<>(Comparator.comparing(Verifier::folderName)
                .thenComparing(Path::getFileName)
                .thenComparing(Comparator.naturalOrder()));
        paths.forEach(path -> verifier.collect(path, files));
        files.forEach(file -> verifier.totalBytes += file.toFile().length());
        files.forEach(verifier::read);
        return verifier.findings;
    }

    private static String folderName(Path file) {
        Path folder = file.getParent();
        return folder == null ? "" : String.valueOf(folder.getFileName());
    }

    /** Links to folders are followed only where they were named, so there is no loop. */
    private void collect(Path path, Set<Path> files) {
        if (Files.isRegularFile(path)) {
            files.add(path);
            return;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                        || entry.toString().endsWith(ArchiveFormat.SUFFIX)) {
                    collect(entry, files);
                }
            }
        } catch (NotDirectoryException e) {
            findings.fault(path, 0, "neither a file nor a folder");
        } catch (IOException e) {
            findings.fault(path, 0, "cannot be read: " + TextFiles.explain(e));
        } catch (DirectoryIteratorException e) {
            findings.fault(path, 0, "cannot be listed");
        }
    }

    private void read(Path file) {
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

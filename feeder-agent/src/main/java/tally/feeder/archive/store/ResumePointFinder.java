package tally.feeder.archive.store;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.ArchiveEntry;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.wire.ChainLink;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.SignedBatch;
import tally.feeder.wire.VerifiedBatch;

/** Finds where one feeder's archive ends. After a restart the feeder sends its last seconds again, or has lost some. */
final class ResumePointFinder {
    private static final int MAX_FILES_WITH_BATCHES = 3;
    private static final int MAX_FILES = 48;
    /**
     * The end of a file is searched in two steps. The first covers four full batches, and the second more than a
     * feeder ever sends again.
     */
    private static final long[] TAIL_BYTES = {512 << 10, 16 << 20};

    private record Dated(Path file, long writtenMillis) {}

    private final PublicKey key;
    private final Map<Long, ChainLink> heads = new HashMap<>();

    private ResumePointFinder(PublicKey key) {
        this.key = key;
    }

    /**
     * Returns null if the folder holds no batch. A file counts as written at the later of its name and its date,
     * because either may be from before the clock was set.
     */
    static @Nullable ResumePoint find(PublicKey key, Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return null;
        }
        TreeSet<Dated> newest =
                new TreeSet<>(Comparator.comparingLong(Dated::writtenMillis).thenComparing(Dated::file));
        try (DirectoryStream<Path> files = ArchiveFormat.files(folder)) {
            for (Path file : files) {
                if (newest.add(new Dated(
                                file,
                                Math.max(
                                        ArchiveFormat.begunMillis(file),
                                        file.toFile().lastModified())))
                        && newest.size() > MAX_FILES) {
                    newest.pollFirst();
                }
            }
        }
        ResumePointFinder ends = new ResumePointFinder(key);
        int left = MAX_FILES_WITH_BATCHES;
        for (Dated each : newest.descendingSet()) {
            left -= left > 0
                            && Files.isRegularFile(each.file())
                            && Files.isReadable(each.file())
                            && ends.readTail(each.file())
                    ? 1
                    : 0;
        }
        return ends.heads.isEmpty()
                ? null
                : new ResumePoint(
                        key, List.copyOf(ends.heads.values()), newest.last().writtenMillis());
    }

    private boolean readTail(Path file) throws IOException {
        boolean found = false;
        for (int i = 0; i < TAIL_BYTES.length && !found; i++) {
            // Only the last two batches of each boot are verified, because a quiet feeder's tail holds hundreds.
            Map<Long, Deque<SignedBatch>> last = new BoundedMap<>(FeederArchive.MAX_BOOTS);
            try (ArchiveReader reader = ArchiveReader.open(file, TimeSpan.ALL)) {
                reader.skipTo(Files.size(file) - TAIL_BYTES[i]);
                reader.forEach(entry -> {
                    if (entry instanceof ArchiveEntry.Batch read) {
                        Deque<SignedBatch> ofBoot =
                                last.computeIfAbsent(read.batch().boot(), boot -> new ArrayDeque<>());
                        if (ofBoot.add(read.batch()) && ofBoot.size() > 2) {
                            ofBoot.remove();
                        }
                    }
                });
            }
            for (SignedBatch batch :
                    last.values().stream().flatMap(Deque::stream).toList()) {
                found |= takeIfGenuine(batch);
            }
        }
        return found;
    }

    private boolean takeIfGenuine(SignedBatch batch) {
        try {
            if (!new VerifiedBatch(batch).key().equals(key)) {
                return false;
            }
        } catch (ProtocolException e) {
            return false;
        }
        heads.merge(batch.boot(), ChainLink.of(batch), (one, other) -> one.sequence() > other.sequence() ? one : other);
        return true;
    }
}

package tally.feeder.archive;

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
import tally.feeder.limit.BoundedMap;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.SignedBatch;
import tally.feeder.wire.VerifiedBatch;

/** Finds where one feeder's archive ends. After a restart the feeder sends its last seconds again, or has lost some. */
final class ArchiveEnds {
    private static final int MAX_FILES_WITH_BATCHES = 3;
    private static final int MAX_FILES = 48;
    /** Four full batches; and if those are lost, more than is ever sent again. */
    private static final long[] TAIL_BYTES = {512 << 10, 16 << 20};

    private record Dated(Path file, long writtenMillis) {}

    private final PublicKey key;
    private final Map<Long, ArchiveEnd.Head> heads = new HashMap<>();

    private ArchiveEnds(PublicKey key) {
        this.key = key;
    }

    /** Null if it holds no batch. The later of a file's name and its time of writing decides, since either may be from before the clock was set. */
    static @Nullable ArchiveEnd find(PublicKey key, Path folder) throws IOException {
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
        ArchiveEnds ends = new ArchiveEnds(key);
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
                : new ArchiveEnd(
                        key, List.copyOf(ends.heads.values()), newest.last().writtenMillis());
    }

    private boolean readTail(Path file) throws IOException {
        boolean found = false;
        for (int i = 0; i < TAIL_BYTES.length && !found; i++) {
            // Only each boot's last two are verified: a quiet feeder's tail holds hundreds.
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
        heads.merge(
                batch.boot(),
                new ArchiveEnd.Head(batch.boot(), batch.sequence(), batch.hash()),
                (one, other) -> one.sequence() > other.sequence() ? one : other);
        return true;
    }
}

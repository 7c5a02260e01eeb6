package tally.feeder.archive;

import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.BoundedMap;
import tally.feeder.limit.UnsetClock;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** One feeder's folder: the file that is being appended to, and the last batch of each recent boot that it holds. */
final class FeederArchive {
    static final int MAX_BOOTS = 8;

    /** Longer than any tool takes to copy an hour's file before it replaces or deletes it. */
    private static final long MAX_COPY_MILLIS = MINUTE;

    private static final int MAX_MARKS = 256;

    /** Where a record starts in the current file, and when it was written. */
    private record Mark(long offset, long at) {}

    private final PublicKey key;
    private final Consumer<ArchiveEnd> ends;
    private final Path folder;
    private final long maxFileBytes;
    private final Map<Long, Long> lastSequence = new BoundedMap<>(MAX_BOOTS);
    private long recoveredAt = NEVER;

    /** When the archive ended before. A file that is begun before the clock is set is named for just after that, so that it is not the oldest. */
    private long endMillis;

    private byte @Nullable [] info;
    private final Set<Path> openFiles;
    /** The current file's last records, oldest first. */
    private final Deque<Mark> marks = new ArrayDeque<>();

    private @Nullable RecordFile current;
    private long hour;
    private long unsyncedSince = NEVER;

    /** {@code ends} is told once where the archive ended before. */
    FeederArchive(PublicKey key, Path folder, long maxFileBytes, Set<Path> openFiles, Consumer<ArchiveEnd> ends) {
        this.openFiles = openFiles;
        this.key = key;
        this.ends = ends;
        this.folder = folder;
        this.maxFileBytes = maxFileBytes;
    }

    /** Takes note of an info even while nothing can be written, for the next file begins with it. */
    boolean isNew(ArchiveWriter.Item item) {
        if (item.batch() != null || item.signed().length == 0) {
            return true;
        }
        boolean changed = !Arrays.equals(info, item.signed());
        info = item.signed();
        return changed;
    }

    /** Returns the bytes written, which are none for a batch that an earlier run has archived. */
    long append(ArchiveWriter.Item item, long now) throws IOException {
        if (recoveredAt == NEVER) {
            recover();
            recoveredAt = now;
        }
        VerifiedBatch batch = item.batch();
        if (batch != null && batch.sequence() <= lastSequence.getOrDefault(batch.boot(), -1L)) {
            return 0;
        } else if (batch == null && (item.signed().length == 0 || current == null)) {
            // Only a batch begins a file, or made-up keys could fill the disk with folders for the price of a
            // handshake.
            return 0;
        }
        keepInPlace(now);
        if (batch != null && current != null && (hour != item.wallMillis() / HOUR || current.size() >= maxFileBytes)) {
            close(now);
        }
        long before = current == null ? 0 : current.size();
        RecordFile file = current != null ? current : begin(item.wallMillis(), now);
        marks.add(new Mark(file.size(), now));
        if (marks.size() > MAX_MARKS) {
            marks.remove();
        }
        file.append(batch != null, item.signed());
        if (batch != null) {
            lastSequence.put(batch.boot(), batch.sequence());
        }
        unsyncedSince = Math.min(unsyncedSince, now);
        return file.size() - before;
    }

    long unsyncedSince() {
        return unsyncedSince;
    }

    void sync(long now) throws IOException {
        keepInPlace(now);
        unsyncedSince = NEVER;
        if (current != null) {
            current.sync();
        }
    }

    void closeUnlessIn(long presentHour, long now) throws IOException {
        if (hour != presentHour) {
            close(now);
        }
    }

    void close(long now) throws IOException {
        try {
            sync(now);
        } finally {
            release();
        }
    }

    /**
     * If the file was replaced by a copy, moved or deleted, goes on in a new one. That begins with the records that the copy
     * lacks, or where there is no copy to look at, with those that it may lack.
     */
    private void keepInPlace(long now) throws IOException {
        RecordFile lost = current;
        if (lost == null || lost.isInPlace()) {
            return;
        }
        long copied = Files.isRegularFile(lost.path()) ? Files.size(lost.path()) : -1;
        long from = lost.size();
        for (Iterator<Mark> back = marks.descendingIterator(); back.hasNext() && from > copied; ) {
            Mark mark = back.next();
            from = copied >= 0 || now - mark.at() <= MAX_COPY_MILLIS ? mark.offset() : from;
        }
        current = null;
        openFiles.remove(lost.path());
        try (lost) {
            if (from < lost.size()) {
                lost.copyTo(begin(ArchiveFormat.begunMillis(lost.path()) + 1, now), from);
                unsyncedSince = Math.min(unsyncedSince, now);
            }
        }
    }

    private RecordFile begin(long wallMillis, long now) throws IOException {
        boolean unset = wallMillis <= endMillis && UnsetClock.shows(wallMillis, now - recoveredAt, endMillis + 1);
        RecordFile file = new RecordFile(folder, unset ? ++endMillis : wallMillis);
        current = file;
        hour = wallMillis / HOUR;
        marks.clear();
        openFiles.add(file.path());
        if (info != null) {
            file.append(false, info);
        }
        return file;
    }

    private void release() throws IOException {
        RecordFile file = current;
        current = null;
        if (file != null) {
            openFiles.remove(file.path());
            file.close();
        }
    }

    private void recover() throws IOException {
        ArchiveEnd end = ArchiveEnds.find(key, folder);
        if (end != null) {
            end.heads().forEach(head -> lastSequence.put(head.boot(), head.sequence()));
            ends.accept(end);
            endMillis = end.writtenMillis();
        }
    }
}

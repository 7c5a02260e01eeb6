package tally.feeder.archive.store;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;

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
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.runtime.UnsetClock;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** One feeder's folder: the file that is being appended to, and the last batch of each recent boot that it holds. */
final class FeederArchive {
    static final int MAX_BOOTS = 8;

    /** This is longer than any tool takes to copy an hour's file before it replaces or deletes that file. */
    private static final long MAX_COPY_MILLIS = MINUTE;

    private static final int MAX_MARKS = 256;

    /** Where a record starts in the current file, and when it was written. */
    private record Mark(long offset, long at) {}

    private final PublicKey key;
    private final ReceiptSchedule receipts;
    private final Consumer<ResumePoint> ends;
    private final Path folder;
    private final long maxFileBytes;
    private final Map<Long, Long> lastSequence = new BoundedMap<>(MAX_BOOTS);
    private long recoveredAt = NEVER;

    /**
     * The time at which the archive ended before this run. A file that is begun before the clock is set is named for
     * just after this time, so that it does not seem the oldest.
     */
    private long endMillis;

    private byte @Nullable [] info;
    private final Set<Path> openFiles;
    /** The current file's last records, oldest first. */
    private final Deque<Mark> marks = new ArrayDeque<>();

    private @Nullable RecordFile current;
    private long hour;
    private long unsyncedSince = NEVER;
    private long restsUntil = LONG_AGO;

    /** {@code ends} is told once where the archive ended before. */
    FeederArchive(
            PublicKey key,
            Identity sink,
            Path folder,
            long maxFileBytes,
            Set<Path> openFiles,
            Consumer<ResumePoint> ends) {
        this.openFiles = openFiles;
        this.key = key;
        receipts = new ReceiptSchedule(sink);
        this.ends = ends;
        this.folder = folder;
        this.maxFileBytes = maxFileBytes;
    }

    /** Remembers an info for the next file, which begins with it. Returns whether it differs from the last one. */
    boolean takeInfo(byte[] signed) {
        boolean changed = !Arrays.equals(info, signed);
        info = signed;
        return changed;
    }

    /** Finds out where the archive ended before, unless that is known already. Call it before appending. */
    void lookUp(long now) throws IOException {
        if (recoveredAt == NEVER) {
            recover();
            recoveredAt = now;
        }
    }

    /**
     * Returns the bytes written. An info begins no file, or made-up keys could fill the disk with folders for the
     * price of a handshake.
     */
    long appendInfo(byte[] signed, long now) throws IOException {
        keepInPlace(now);
        return current == null ? 0 : append(current, SignedRecord.INFO, signed, now);
    }

    /** Returns the bytes written, which are none for a batch that an earlier run has archived. */
    long appendBatch(ArchiveTask.AddBatch task, long now) throws IOException {
        VerifiedBatch batch = task.batch();
        long arrivedMillis = task.arrivedMillis();
        if (batch.sequence() <= lastSequence.getOrDefault(batch.boot(), -1L)) {
            return 0;
        }
        keepInPlace(now);
        if (current != null && (hour != arrivedMillis / HOUR || current.size() >= maxFileBytes)) {
            close(now);
        }
        long before = current == null ? 0 : current.size();
        RecordFile file = current != null ? current : begin(arrivedMillis, now);
        boolean isBreak = receipts.isBreak(task);
        if (receipts.isDueBefore(task)) {
            appendReceipt(now);
        }
        append(file, SignedRecord.BATCH, batch.signed(), now);
        receipts.written(task, now);
        if (isBreak) {
            appendReceipt(now);
        }
        lastSequence.put(batch.boot(), batch.sequence());
        return file.size() - before;
    }

    boolean isReceiptDue(long now) {
        return receipts.isDue(now);
    }

    /** Writes the receipt for the last batch, unless that has one. */
    void appendReceipt(long now) throws IOException {
        byte[] signed = receipts.take();
        if (signed != null && current != null) {
            append(current, SignedRecord.RECEIPT, signed, now);
        }
    }

    private long append(RecordFile file, SignedRecord kind, byte[] signed, long now) throws IOException {
        long offset = file.size();
        marks.add(new Mark(offset, now));
        if (marks.size() > MAX_MARKS) {
            marks.remove();
        }
        file.append(kind, signed);
        unsyncedSince = Math.min(unsyncedSince, now);
        return file.size() - offset;
    }

    Path folder() {
        return folder;
    }

    boolean isResting(long now) {
        return now < restsUntil;
    }

    /**
     * Lets go of the current file after a failure, because a file that may end in half a record is never appended to.
     */
    void restUntil(long time) {
        restsUntil = time;
        unsyncedSince = NEVER;
        try {
            release();
        } catch (IOException e) {
            // The file is closed all the same, and the first failure has been reported.
        }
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
            appendReceipt(now);
            sync(now);
        } finally {
            release();
        }
    }

    /**
     * Goes on in a new file if the current one was replaced by a copy, moved or deleted. The new file begins with the
     * records that the copy lacks. If no copy can be seen, it begins with the last minute.
     */
    private void keepInPlace(long now) throws IOException {
        RecordFile lost = current;
        if (lost == null || lost.isInPlace()) {
            return;
        }
        appendReceipt(now);
        long copied = Files.isRegularFile(lost.path()) ? Files.size(lost.path()) : -1;
        long from = lost.size();
        for (Iterator<Mark> back = marks.descendingIterator(); back.hasNext() && from > copied; ) {
            Mark mark = back.next();
            from = copied >= 0 || now - mark.at() <= MAX_COPY_MILLIS ? mark.offset() : from;
        }
        current = null;
        openFiles.remove(lost.path());
        receipts.fileClosed();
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
            file.append(SignedRecord.INFO, info);
        }
        return file;
    }

    private void release() throws IOException {
        RecordFile file = current;
        current = null;
        receipts.fileClosed();
        if (file != null) {
            openFiles.remove(file.path());
            file.close();
        }
    }

    private void recover() throws IOException {
        ResumePoint end = ResumePointFinder.find(key, folder);
        if (end != null) {
            end.heads().forEach(head -> lastSequence.put(head.boot(), head.sequence()));
            ends.accept(end);
            endMillis = end.writtenMillis();
        }
    }
}

package tally.feeder.archive;

import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** Reads one file in fixed memory, whatever it holds, and finds the next record after one that does not verify. */
final class ArchiveReader implements Closeable {
    private static final int WINDOW_BYTES = 256 * 1024;
    /** The last half of a signature. No real one is all zeros. */
    private static final int TELLING_BYTES = 32;

    /** What stands at an offset. */
    sealed interface Finding {}

    record Batch(VerifiedBatch batch) implements Finding {}

    record Info(ReceiverInfo info) implements Finding {}

    record Fault(long offset, String problem) implements Finding {}

    /** What a crash or a power cut leaves: a last record that is cut short or ends in zeros. */
    record TornTail(long offset) implements Finding {}

    private final FileChannel channel;
    private final byte[] window = new byte[WINDOW_BYTES];
    private long size;
    private long windowAt;
    private int windowLength;
    private long at;
    private @Nullable PublicKey lastKey;
    /** Bounds the work on bytes that were made to look like records. */
    private long attemptsLeft;

    ArchiveReader(Path file) throws IOException {
        channel = FileChannel.open(file);
        size = channel.size();
        attemptsLeft = 2000 + size / 8192;
    }

    long position() {
        return at;
    }

    void skipToLast(long bytes) throws IOException {
        at = size > bytes ? search(size - bytes) : 0;
    }

    /** Null at the end. */
    @Nullable
    Finding next() throws IOException {
        if (at == 0) {
            Finding wrong = readHeading();
            if (wrong != null) {
                return wrong;
            }
        }
        if (at >= size) {
            return null;
        }
        long start = at;
        try {
            int length = declaredLength(start);
            Finding found = parse(start, length);
            at += SignedRecord.HEAD_BYTES + length;
            return found;
        } catch (ProtocolException e) {
            attemptsLeft--;
            at = search(start + 1);
            if (attemptsLeft <= 0) {
                return new Fault(start, "so much that does not verify that the rest of the file is not read");
            }
            return at >= size && isTorn(start) ? new TornTail(start) : new Fault(start, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private @Nullable Finding readHeading() throws IOException {
        int length = load(0, ArchiveFormat.HEADING_BYTES);
        int differsAt = Arrays.mismatch(window, 0, length, ArchiveFormat.heading(), 0, ArchiveFormat.HEADING_BYTES);
        if (differsAt < 0) {
            at = length;
            return null;
        } else if (isZeroFrom(differsAt)) {
            at = Math.max(1, size);
            return new TornTail(0);
        }
        at = search(1);
        return new Fault(0, "no heading of an archive in format 1");
    }

    private int declaredLength(long start) throws IOException {
        boolean whole = load(start, SignedRecord.HEAD_BYTES) == SignedRecord.HEAD_BYTES;
        return whole ? SignedRecord.bodyLength(window, index(start)) : 0;
    }

    private Finding parse(long start, int length) throws IOException {
        int total = SignedRecord.HEAD_BYTES + length;
        int loaded = load(start, total);
        int from = index(start);
        if (loaded > 0 && !SignedRecord.hasSignedKind(window, from)) {
            throw new ProtocolException("a record that is neither a batch nor a receiver info");
        } else if (loaded < total) {
            throw new ProtocolException("a record with a wrong length");
        }
        byte[] signed = Arrays.copyOfRange(window, from + SignedRecord.HEAD_BYTES, from + total);
        if (SignedRecord.isBatch(window, from)) {
            VerifiedBatch batch = new VerifiedBatch(signed);
            lastKey = batch.key();
            return new Batch(batch);
        }
        ReceiverInfo info = ReceiverInfo.verify(signed);
        lastKey = info.key();
        return new Info(info);
    }

    private boolean verifies(long start, int length) throws IOException {
        try {
            attemptsLeft--;
            parse(start, length);
            return true;
        } catch (ProtocolException e) {
            return false;
        }
    }

    /** The next offset at which a record of the same feeder starts, or one of any feeder verifies. */
    private long search(long from) throws IOException {
        for (long start = from;
                attemptsLeft > 0 && load(start, SignedRecord.OPENING_BYTES) == SignedRecord.OPENING_BYTES;
                start++) {
            if (SignedRecord.mayStartAt(window, index(start))
                    && ((lastKey != null && SignedRecord.names(lastKey, window, index(start)))
                            || verifies(start, declaredLength(start)))) {
                return start;
            }
        }
        return size;
    }

    private boolean isTorn(long start) throws IOException {
        long end = start + SignedRecord.HEAD_BYTES + declaredLength(start);
        if (load(start, 1) == 0 || !SignedRecord.hasSignedKind(window, index(start))) {
            return isZeroFrom(start);
        } else if (end > size) {
            // If all that is left verifies, the record is whole and its length was altered.
            return size - start < SignedRecord.OPENING_BYTES
                    || !verifies(start, (int) (size - start) - SignedRecord.HEAD_BYTES);
        }
        return isZeroFrom(Math.max(start + SignedRecord.HEAD_BYTES, end - TELLING_BYTES));
    }

    private boolean isZeroFrom(long from) throws IOException {
        for (long position = from; load(position, 1) == 1; position++) {
            if (window[index(position)] != 0) {
                return false;
            }
        }
        return true;
    }

    private int index(long position) {
        return (int) (position - windowAt);
    }

    /** Brings these bytes into the window, and returns how many of them the file has. */
    private int load(long position, int count) throws IOException {
        if (position < windowAt || Math.min(size, position + count) > windowAt + windowLength) {
            ByteBuffer into = ByteBuffer.wrap(window, 0, (int) Math.max(0, Math.min(WINDOW_BYTES, size - position)));
            while (into.hasRemaining()) {
                if (channel.read(into, position + into.position()) < 0) {
                    size = position + into.position();
                    break;
                }
            }
            windowAt = position;
            windowLength = into.position();
        }
        return (int) Math.max(0, Math.min(count, windowAt + windowLength - position));
    }
}

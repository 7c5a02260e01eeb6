package tally.feeder.archive.format;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Receipt;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedBatch;
import tally.feeder.wire.SignedRecord;

/** Reads a plain file, in format 1 or 3. */
final class RecordReader implements ArchiveReader {
    private static final int CHUNK_BYTES = 128 << 10;
    /** No real signature ends in this many zeros. */
    private static final int ZEROED_SIGNATURE_BYTES = 32;
    // These two limits bound the work on bytes that were made to look like records.
    private static final int MAX_FAILURES = 2000;
    private static final int BYTES_PER_FURTHER_FAILURE = 8192;

    private final ByteWindow window;
    private long failures;
    private long lastNonZeroAt = -1;

    RecordReader(ByteWindow window) {
        this.window = window;
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        List<ArchiveEntry> entries = new ArrayList<>();
        long end = position() + CHUNK_BYTES;
        for (ArchiveEntry entry = nextEntry(); entry != null; entry = position() < end ? nextEntry() : null) {
            entries.add(entry);
        }
        return entries.isEmpty() ? null : () -> entries;
    }

    @Override
    public long position() {
        return window.position();
    }

    @Override
    public void skipTo(long offset) throws IOException {
        if (offset > position()) {
            window.skip(offset - position());
            findRecord();
        }
    }

    private @Nullable ArchiveEntry nextEntry() throws IOException {
        if (hasGivenUp()) {
            return null;
        }
        long offset = position();
        if (offset == 0 && failures == 0) {
            int length = window.peek(ArchiveFormat.HEADING_BYTES);
            int format = ArchiveFormat.formatOf(window.bytes(), length);
            if (format == 0 || length < ArchiveFormat.HEADING_BYTES) {
                int differsAt = Arrays.mismatch(
                        window.bytes(),
                        0,
                        length,
                        ArchiveFormat.heading(ArchiveFormat.PLAIN),
                        0,
                        ArchiveFormat.HEADING_BYTES);
                return skipDamage(
                        format == 0 ? differsAt : length,
                        "no heading of an archive in a format that this release reads");
            }
            window.skip(length);
            return nextEntry();
        } else if (window.peek(1) == 0) {
            return null;
        }
        int length = declaredLength();
        try {
            ArchiveEntry entry = parse(length);
            window.skip(length);
            return entry;
        } catch (ProtocolException e) {
            return skipDamage(tornFrom(length), String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        window.close();
    }

    /** Returns the length that the record in view declares, with its head. */
    private int declaredLength() throws IOException {
        boolean whole = window.peek(SignedRecord.HEAD_BYTES) == SignedRecord.HEAD_BYTES;
        return SignedRecord.HEAD_BYTES + (whole ? SignedRecord.bodyLength(window.bytes(), window.start()) : 0);
    }

    private ArchiveEntry parse(int length) throws IOException {
        int present = window.peek(length);
        SignedRecord kind = SignedRecord.at(window.bytes(), window.start());
        if (kind == null) {
            throw new ProtocolException("a record that is no batch, receiver info or receipt");
        } else if (present < length) {
            throw new ProtocolException("a record with a wrong length");
        }
        byte[] signed =
                Arrays.copyOfRange(window.bytes(), window.start() + SignedRecord.HEAD_BYTES, window.start() + length);
        if (kind == SignedRecord.INFO) {
            return new ArchiveEntry.Info(position(), ReceiverInfo.verify(signed), signed, false);
        } else if (kind == SignedRecord.RECEIPT) {
            return new ArchiveEntry.Arrival(position(), Receipt.verify(signed), signed);
        }
        SignedBatch batch = new SignedBatch(signed);
        if (Arrays.equals(
                signed,
                signed.length - ZEROED_SIGNATURE_BYTES,
                signed.length,
                new byte[ZEROED_SIGNATURE_BYTES],
                0,
                ZEROED_SIGNATURE_BYTES)) {
            throw new ProtocolException("a batch with a bad signature");
        }
        return new ArchiveEntry.Batch(position(), batch);
    }

    private boolean parses(int length) throws IOException {
        try {
            parse(length);
            return true;
        } catch (ProtocolException e) {
            failures++;
            return false;
        }
    }

    /**
     * Returns the offset from which the file must hold only zeros, if the unreadable record in view is to count as a
     * torn tail.
     */
    private long tornFrom(int length) throws IOException {
        int present = window.peek(length);
        if (SignedRecord.at(window.bytes(), window.start()) == null) {
            return position();
        } else if (present < length) {
            // If all that is left is a record, it is whole and its length was altered.
            return position() + (present >= SignedRecord.OPENING_BYTES && parses(present) ? 0 : present);
        }
        return position() + Math.max(SignedRecord.HEAD_BYTES, length - ZEROED_SIGNATURE_BYTES);
    }

    private ArchiveEntry skipDamage(long tornFrom, String problem) throws IOException {
        long offset = position();
        failures++;
        skipByte();
        if (!findRecord() && !hasGivenUp() && lastNonZeroAt < tornFrom) {
            return new ArchiveEntry.TornTail(offset);
        }
        return new ArchiveEntry.Damage(
                offset, hasGivenUp() ? "so much that does not verify that the rest of the file is not read" : problem);
    }

    private boolean findRecord() throws IOException {
        while (!hasGivenUp() && window.peek(1) == 1) {
            if (window.peek(SignedRecord.OPENING_BYTES) == SignedRecord.OPENING_BYTES
                    && SignedRecord.mayStartAt(window.bytes(), window.start())
                    && parses(declaredLength())) {
                return true;
            }
            skipByte();
        }
        return false;
    }

    private void skipByte() throws IOException {
        if (window.peek(1) == 1) {
            lastNonZeroAt = window.bytes()[window.start()] != 0 ? position() : lastNonZeroAt;
            window.skip(1);
        }
    }

    private boolean hasGivenUp() {
        return failures > MAX_FAILURES + position() / BYTES_PER_FURTHER_FAILURE;
    }
}

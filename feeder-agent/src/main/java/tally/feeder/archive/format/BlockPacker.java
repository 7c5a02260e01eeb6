package tally.feeder.archive.format;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.Columns.Name;
import tally.feeder.wire.SignedBatch;
import tally.feeder.wire.Wire;

/** Packs up to a minute of records into a block that can be read without any other. */
final class BlockPacker {
    // These tags say what kind of record follows.
    static final int INFO = 0;
    /**
     * This tag marks the receiver info that still applies from an earlier block. It is a copy, and not a record of the
     * file.
     */
    static final int EARLIER_INFO = 1;

    static final int BATCH = 2;
    /** This tag marks a batch that directly follows the block's previous batch in the same chain. */
    static final int NEXT_BATCH = 3;

    static final int RECEIPT = 4;

    static final int MAX_BATCHES = 60;

    private final Columns columns = new Columns();
    private final ObservationPacker observations = new ObservationPacker(columns);
    private final Column records = columns.get(Name.RECORDS);
    private final Column verbatim = columns.get(Name.VERBATIM);
    private TimeSpan times = TimeSpan.NONE;
    private @Nullable SignedBatch previous;
    private int batches;
    private int bytes;

    BlockPacker(byte @Nullable [] earlierInfo) {
        if (earlierInfo != null) {
            putWhole(EARLIER_INFO, earlierInfo);
        }
    }

    boolean hasRoomFor(int length) {
        return bytes + length <= BlockHead.MAX_RECORD_BYTES;
    }

    boolean hasRoomFor(SignedBatch batch) {
        TimeSpan longer = times.with(batch.wallMillis());
        return hasRoomFor(batch.signed().length)
                && batches < MAX_BATCHES
                && Long.compareUnsigned(longer.latest() - longer.earliest(), MINUTE) < 0;
    }

    void addInfo(byte[] signed) {
        putWhole(INFO, signed);
    }

    void addReceipt(byte[] signed) {
        putWhole(RECEIPT, signed);
    }

    void add(SignedBatch batch) {
        if (previous != null
                && batch.key().equals(previous.key())
                && batch.boot() == previous.boot()
                && batch.sequence() == previous.sequence() + 1
                && batch.follows(previous.hash())) {
            records.put(NEXT_BATCH);
        } else {
            records.put(BATCH);
            verbatim.put(batch.key().bytes(), 0, Wire.KEY_BYTES);
            records.putNumber(batch.boot());
            records.putNumber(batch.sequence());
            verbatim.put(batch.predecessor(), 0, Wire.HASH_BYTES);
        }
        records.putNumber(batch.epoch());
        records.putSigned(batch.wallMillis() - (previous == null ? 0 : previous.wallMillis()) - SECOND);
        records.putNumber(batch.dropped());
        records.putNumber(batch.count());
        batch.forEach(observations::add);
        verbatim.put(batch.signed(), batch.signed().length - Wire.SIGNATURE_BYTES, Wire.SIGNATURE_BYTES);
        previous = batch;
        times = times.with(batch.wallMillis());
        batches++;
        bytes += batch.signed().length;
    }

    /** Returns the block's head, followed by the block. */
    ByteBuffer finish() {
        byte[] packed = columns.deflate();
        BlockHead head = new BlockHead(times, packed.length, BlockHead.checksum(packed, 0, packed.length));
        return ByteBuffer.allocate(BlockHead.BYTES + packed.length)
                .put(head.toBytes(BlockHead.OF_BLOCK))
                .put(packed)
                .flip();
    }

    private void putWhole(int tag, byte[] signed) {
        records.put(tag);
        records.putNumber(signed.length);
        verbatim.put(signed, 0, signed.length);
        bytes += signed.length;
    }
}

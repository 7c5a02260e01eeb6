package tally.feeder.archive.format;

import static tally.feeder.runtime.Millis.SECOND;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.Columns.Name;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.Receipt;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedBatch;
import tally.feeder.wire.Wire;

/** Gets the records of one block back, byte for byte, in bounded memory and time whatever it holds. */
final class BlockUnpacker {
    private final Column records;
    private final Column verbatim;
    private final ObservationUnpacker observations;
    private final byte[] scratch = new byte[Wire.MAX_BATCH_BYTES + 32];
    private @Nullable SignedBatch previous;

    private BlockUnpacker(Columns columns) {
        records = columns.get(Name.RECORDS);
        verbatim = columns.get(Name.VERBATIM);
        observations = new ObservationUnpacker(columns);
    }

    /**
     * Returns the block's entries, each with the block's offset. If something cannot be unpacked, the last entry says
     * so. A batch that states a time outside {@code times} is damage.
     */
    static List<ArchiveEntry> unpack(byte[] packed, TimeSpan times, long offset) {
        List<ArchiveEntry> entries = new ArrayList<>();
        try {
            new BlockUnpacker(Columns.inflate(packed)).unpack(times, offset, entries);
        } catch (ProtocolException e) {
            entries.add(new ArchiveEntry.Damage(offset, String.valueOf(e.getMessage())));
        }
        return entries;
    }

    private void unpack(TimeSpan times, long offset, List<ArchiveEntry> entries) throws ProtocolException {
        for (long bytes = 0; records.hasMore(); ) {
            int tag = records.get();
            if (tag == BlockPacker.INFO || tag == BlockPacker.EARLIER_INFO) {
                byte[] signed = verbatim.getBytes(records.getNumber());
                bytes += signed.length;
                entries.add(new ArchiveEntry.Info(
                        offset, ReceiverInfo.verify(signed), signed, tag == BlockPacker.EARLIER_INFO));
            } else if (tag == BlockPacker.RECEIPT) {
                byte[] signed = verbatim.getBytes(records.getNumber());
                bytes += signed.length;
                entries.add(new ArchiveEntry.Arrival(offset, Receipt.verify(signed), signed));
            } else {
                previous = takeBatch(tag);
                bytes += previous.signed().length;
                if (!times.contains(previous.wallMillis())) {
                    throw new ProtocolException("a batch outside the times that its file and block state");
                }
                entries.add(new ArchiveEntry.Batch(offset, previous));
            }
            if (bytes > BlockHead.MAX_RECORD_BYTES) {
                throw new ProtocolException("a packed block that is too large");
            }
        }
    }

    private SignedBatch takeBatch(int tag) throws ProtocolException {
        SignedBatch before = tag == BlockPacker.NEXT_BATCH ? previous : null;
        if (before == null && tag != BlockPacker.BATCH) {
            throw new ProtocolException("a packed block with a record of no known kind");
        }
        PublicKey key =
                before != null ? before.key() : PublicKey.read(ByteBuffer.wrap(verbatim.getBytes(Wire.KEY_BYTES)));
        long boot = before != null ? before.boot() : records.getNumber();
        long sequence = before != null ? before.sequence() + 1 : records.getNumber();
        byte[] predecessor = before != null ? before.hash() : verbatim.getBytes(Wire.HASH_BYTES);
        long epoch = records.getNumber();
        long wallMillis = (previous == null ? 0 : previous.wallMillis()) + SECOND + records.getSigned();
        long dropped = records.getNumber();
        long count = records.getNumber();
        int end = SignedBatch.putHead(
                        ByteBuffer.wrap(scratch), key, boot, sequence, epoch, wallMillis, dropped, predecessor, count)
                .position();
        for (long i = 0; i < count; i++) {
            Reception heard = observations.next();
            if (Observations.sizeOf(heard) > scratch.length - Wire.SIGNATURE_BYTES - end) {
                throw new ProtocolException("a packed batch that is too long");
            }
            end = Observations.write(heard, scratch, end);
        }
        byte[] signed = Arrays.copyOf(scratch, end + Wire.SIGNATURE_BYTES);
        System.arraycopy(verbatim.array(), verbatim.take(Wire.SIGNATURE_BYTES), signed, end, Wire.SIGNATURE_BYTES);
        return new SignedBatch(signed);
    }
}

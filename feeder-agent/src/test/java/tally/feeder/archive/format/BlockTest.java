package tally.feeder.archive.format;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tally.feeder.archive.Batches;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;

class BlockTest {
    private static final long NOON = 1_798_804_800_000L;

    private final BatchWriter chain = new BatchWriter(new Identity(new byte[32]), 7);
    private final Random random = new Random(1);

    /** The checksum stops any accident, so these blocks are altered behind it. */
    @Test
    void aHostileBlockGivesEntriesOrDamageInBoundedMemory() throws ProtocolException {
        BlockPacker packer = new BlockPacker(null);
        IntStream.range(0, 5)
                .forEach(i -> packer.add(Batches.seal(
                        chain,
                        NOON,
                        Stream.generate(() -> Batches.anything(random))
                                .limit(30)
                                .toList())));
        ByteBuffer block = packer.finish().position(BlockHead.BYTES);
        byte[] packed = Arrays.copyOfRange(block.array(), block.position(), block.limit());
        int damaged = 0;
        for (int round = 0; round < 3000; round++) {
            Columns from = Columns.inflate(packed);
            Columns altered = new Columns();
            Columns.Name victim = Columns.Name.values()[round % Columns.Name.values().length];
            for (Columns.Name name : Columns.Name.values()) {
                while (from.get(name).hasMore()) {
                    int next = from.get(name).get();
                    altered.get(name)
                            .put(
                                    name == victim && random.nextInt(20) == 0
                                            ? random.nextInt(256) | round % 2 << 7
                                            : next);
                }
            }
            List<ArchiveEntry> entries = BlockUnpacker.unpack(altered.deflate(), TimeSpan.ALL, 0);
            damaged += entries.get(entries.size() - 1) instanceof ArchiveEntry.Damage ? 1 : 0;
        }
        assertTrue(damaged > 300, damaged + " damaged");

        Columns bomb = new Columns();
        bomb.get(Columns.Name.KINDS).put(new byte[50 << 20], 0, 50 << 20);
        assertEquals(
                List.of(new ArchiveEntry.Damage(0, "a packed block that is too large")),
                BlockUnpacker.unpack(bomb.deflate(), TimeSpan.ALL, 0));
    }
}

package tally.feeder.archive;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Reception;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Receipt;
import tally.feeder.wire.VerifiedBatch;

/** Signed batches for tests. */
public final class Batches {
    public static final Identity SINK = new Identity(Arrays.copyOf(new byte[] {9}, 32));

    private Batches() {}

    public static Reception heard(char format, long counter, int signal, byte[] data) {
        Reception heard = new Reception();
        heard.set((byte) format, counter, signal, data, 0, data.length);
        return heard;
    }

    public static List<Reception> modeS(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> heard('3', i + 1, 9, new byte[14]))
                .toList();
    }

    public static VerifiedBatch seal(BatchWriter writer, long wallMillis, List<Reception> receptions) {
        receptions.forEach(writer::add);
        ByteBuffer sealed = writer.seal(0, wallMillis, 1);
        return assertDoesNotThrow(
                () -> new VerifiedBatch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit())));
    }

    /**
     * Returns anything that a signed batch can hold, much of it Mode S of a few aircraft, with a right parity or not.
     */
    public static Reception anything(Random random) {
        byte[] data = new byte[new int[] {0, 2, 7, 7, 14, 14, 14, 14, 34, 432}[random.nextInt(10)]];
        random.nextBytes(data);
        boolean modeS = (data.length == 7 || data.length == 14) && random.nextInt(8) > 0;
        Reception heard = heard(
                modeS ? (data.length == 7 ? '2' : '3') : "123DUx\u00ff".charAt(random.nextInt(7)),
                random.nextLong() >>> 16 >> random.nextInt(48),
                random.nextInt(256),
                data);
        if (modeS) {
            data[0] = (byte)
                    (new int[] {0, 4, 5, 11, 16, 17, 17, 18, 20, 21}[random.nextInt(10)] << 3 | random.nextInt(8));
            Arrays.fill(data, 1, 3 + random.nextInt(data.length - 5), (byte) 0);
            data[3] &= 3;
            int overlay = AircraftAddress.parityOverlay(heard) ^ (random.nextBoolean() ? 0 : random.nextInt(4));
            IntStream.range(0, 3).forEach(i -> data[data.length - 1 - i] ^= (byte) (overlay >> 8 * i));
        }
        return heard;
    }

    /** Returns the signed receipt of {@link #SINK} for a batch that arrived at this time. */
    public static byte[] receipt(VerifiedBatch batch, long arrivedMillis) {
        return Receipt.of(SINK.publicKey(), batch, arrivedMillis).sign(SINK);
    }
}

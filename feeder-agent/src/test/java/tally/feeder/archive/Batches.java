package tally.feeder.archive;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tally.feeder.beast.Reception;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.VerifiedBatch;

/** Signed batches for tests. */
public final class Batches {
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
}

package tally.feeder.sink;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.ChainLink;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

class ChainTrackerTest {
    private final Identity feeder = new Identity(new byte[32]);
    private final ChainTracker chains = new ChainTracker();

    private VerifiedBatch batch(long boot, int sequence) throws ProtocolException {
        BatchWriter writer = new BatchWriter(feeder, boot);
        IntStream.range(0, sequence).forEach(i -> writer.seal(0, 0, 0));
        ByteBuffer sealed = writer.seal(0, 0, 0);
        return new VerifiedBatch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit()));
    }

    @ParameterizedTest
    @CsvSource({"7, 9, 6, true", "7, 9, 6, false", "8, 4, 4, true", "8, 4, 4, false", "7, 3, 0, true", "7, 1, 0, false"
    })
    void whatWasLostAroundARestartCountsWhetherTheDiskAnswersBeforeTheBatchOrAfter(
            long boot, int sequence, long missing, boolean before) throws ProtocolException {
        List<ChainLink> archived = List.of(ChainLink.of(batch(7, 2)));
        chains.resume(before ? archived : List.of());
        chains.extend(batch(boot, sequence), 0);
        chains.resume(before ? List.of() : archived);

        assertEquals(missing, chains.missing());
    }

    @Test
    void whatAFeederSealedBeforeItFirstCameIsNotMissingButALaterBootsStartIs() throws ProtocolException {
        chains.extend(batch(7, 5), 0);
        chains.extend(batch(8, 3), 0);

        assertEquals(3, chains.missing());
    }
}

package tally.feeder.archive.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveEntry;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;

/** When the writer signs receipts. */
class ReceiptTest {
    private static final long NOON = 1_798_804_800_000L;
    private final Identity feeder = new Identity(new byte[32]);
    private BatchWriter chain = new BatchWriter(feeder, 7);

    @TempDir
    private Path folder;

    private ArchiveWriter writer;

    @BeforeEach
    void open() {
        writer = new ArchiveWriter(Batches.SINK, folder, 0, path -> 1);
    }

    private void arrive(int from, int to, int secondsLate) {
        for (long second = from; second < to; second++) {
            writer.run(
                    new ArchiveTask.AddBatch(
                            Batches.seal(chain, NOON + (second - secondsLate) * SECOND, Batches.modeS(1)),
                            NOON + second * SECOND),
                    second * SECOND);
        }
    }

    private Path file() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).findFirst().orElseThrow();
        }
    }

    /** Returns the seconds at which the batches with a receipt arrived. */
    private List<Long> receipts() throws IOException {
        List<Long> seconds = new ArrayList<>();
        try (ArchiveReader reader = ArchiveReader.open(file(), TimeSpan.ALL)) {
            reader.forEach(entry -> {
                if (entry instanceof ArchiveEntry.Arrival read) {
                    assertEquals(Batches.SINK.publicKey(), read.receipt().sink());
                    seconds.add((read.receipt().arrivedMillis() - NOON) / SECOND);
                }
            });
        }
        return seconds;
    }

    @Test
    void theFirstBatchTheLastAndOneAMinuteHaveOneWhichOutlastsPacking() throws IOException {
        arrive(0, 130, 0);
        writer.close();
        assertEquals(List.of(0L, 55L, 110L, 129L), receipts());
        assertTrue(Packer.pack(file()));
        assertEquals(ArchiveFormat.PACKED, ArchiveFormat.formatOf(file()));
        assertEquals(List.of(0L, 55L, 110L, 129L), receipts());
    }

    @Test
    void aBatchThatWaitsForItsReceiptIsNotKeptInMemory() {
        arrive(0, 1, 0);
        WeakReference<byte[]> written = writeAndForget();

        System.gc();

        assertNull(written.get());
    }

    private WeakReference<byte[]> writeAndForget() {
        ArchiveTask.AddBatch task =
                new ArchiveTask.AddBatch(Batches.seal(chain, NOON + SECOND, Batches.modeS(1)), NOON + SECOND);
        writer.run(task, SECOND);
        return new WeakReference<>(task.batch().signed());
    }

    @Test
    void bothSidesOfAChangedDelayAndOfANewChainHaveOne() throws IOException {
        arrive(0, 10, 0);
        arrive(10, 20, 4);
        arrive(20, 30, 5);
        chain = new BatchWriter(feeder, 8);
        arrive(30, 40, 5);
        assertEquals(List.of(0L, 19L, 20L, 29L, 30L), receipts());
    }

    @Test
    void theLastBatchOfAFeederThatHasGoneGetsOneWithinAMinute() throws IOException {
        arrive(0, 10, 0);
        writer.maintain(50 * SECOND);
        assertEquals(List.of(0L), receipts());
        writer.maintain(60 * SECOND);
        assertEquals(List.of(0L, 9L), receipts());
    }
}

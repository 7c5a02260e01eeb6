package tally.feeder.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

class HousekeeperTest {
    private static final long NOON = 1_798_804_800_000L;

    private final BatchWriter chain = new BatchWriter(new Identity(new byte[32]), 7);
    private final List<Housekeeper.Event> events = new ArrayList<>();
    private ArchiveWriter writer;

    @TempDir
    private Path folder;

    private Housekeeper start(long limitBytes, boolean packs) {
        writer = new ArchiveWriter(folder, 0, path -> 0.5);
        return new Housekeeper(folder, limitBytes, packs, writer, events::add);
    }

    /** 48 kB, in the file of that hour. */
    private void write(long wall) throws IOException {
        VerifiedBatch batch = Batches.seal(chain, wall, Batches.modeS(2000));
        writer.write(new ArchiveWriter.Item(batch.key(), batch.signed(), batch, wall), 0);
        Files.setLastModifiedTime(files().last(), FileTime.fromMillis(wall));
    }

    private TreeSet<Path> files() throws IOException {
        TreeSet<Path> files = new TreeSet<>();
        ArchiveFormat.forEachFile(folder, files::add);
        return files;
    }

    @Test
    void aFileIsPackedOnlyOnceItIsClosedHoweverLongAgoItWasWritten() throws IOException {
        Housekeeper housekeeper = start(0, true);
        write(NOON);
        for (long now = 0; now < HOUR; now += 5 * MINUTE) {
            housekeeper.work(NOON + now, now);
        }
        assertEquals(1, ArchiveFormat.formatOf(files().first()));

        writer.close();
        housekeeper.work(NOON + HOUR - 1, HOUR - 1);
        assertEquals(1, ArchiveFormat.formatOf(files().first()), "no round is due");
        housekeeper.work(NOON + HOUR, HOUR);
        assertEquals(2, ArchiveFormat.formatOf(files().first()));
        assertEquals(List.of(1L, Files.size(files().first())), List.of(writer.batches(), housekeeper.sizeBytes()));
    }

    @Test
    void aFileFromBeforeTheClockWasPutBackIsStillPacked() throws IOException {
        Housekeeper housekeeper = start(0, true);
        housekeeper.work(NOON + DAY, 0);
        write(NOON);
        writer.close();
        housekeeper.work(NOON + HOUR, HOUR);

        assertEquals(2, ArchiveFormat.formatOf(files().first()));
    }

    @Test
    void theLimitIsHeldBetweenRoundsAndOnlyTheOldestGoes() throws IOException {
        Housekeeper housekeeper = start(100_000, false);
        housekeeper.work(NOON, 0);
        for (int hour = 0; hour < 3; hour++) {
            write(NOON + hour * HOUR);
        }
        Path oldest = files().first();
        housekeeper.work(NOON + 2 * HOUR, SECOND);

        assertEquals(List.of(2, false, 1), List.of(files().size(), Files.exists(oldest), events.size()));
    }

    @Test
    void aSpanHoldsBothItsEndsAndNothingBeyond() {
        TimeSpan span = new TimeSpan(2, 3);

        assertEquals(
                List.of(2L, 3L),
                LongStream.range(0, 6).filter(span::contains).boxed().toList());
        assertEquals(
                List.of(true, false, false),
                Stream.of(TimeSpan.ALL, span, new TimeSpan(Long.MIN_VALUE, 3))
                        .map(TimeSpan::isAll)
                        .toList());
    }
}

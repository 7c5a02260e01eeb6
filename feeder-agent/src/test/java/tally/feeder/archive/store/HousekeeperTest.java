package tally.feeder.archive.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

class HousekeeperTest {
    private static final long NOON = 1_798_804_800_000L;

    private final BatchWriter chain = new BatchWriter(new Identity(new byte[32]), 7);
    private final List<String> events = new ArrayList<>();
    private ArchiveWriter writer;

    @TempDir
    private Path folder;

    private Housekeeper start(long limitBytes, boolean packs) {
        writer = new ArchiveWriter(Batches.SINK, folder, 0, path -> 0.5);
        return new Housekeeper(folder, limitBytes, packs, writer, events::add);
    }

    /** 48 kB, in the file of that hour. */
    private void write(long wall) throws IOException {
        VerifiedBatch batch = Batches.seal(chain, wall, Batches.modeS(2000));
        writer.run(new ArchiveTask.AddBatch(batch, wall), 0);
        Files.setLastModifiedTime(files().last(), FileTime.fromMillis(wall));
    }

    private TreeSet<Path> files() throws IOException {
        TreeSet<Path> files = new TreeSet<>();
        ArchiveFormat.forEachFile(folder, files::add, (path, cause) -> fail(cause));
        return files;
    }

    @Test
    void aFileIsPackedOnlyOnceItIsClosedHoweverLongAgoItWasWritten() throws IOException {
        Housekeeper housekeeper = start(0, true);
        write(NOON);
        for (long now = 0; now < HOUR; now += 5 * MINUTE) {
            housekeeper.work(NOON + now, now);
        }
        assertEquals(ArchiveFormat.PLAIN, ArchiveFormat.formatOf(files().first()));

        writer.close();
        housekeeper.work(NOON + HOUR - 1, HOUR - 1);
        assertEquals(ArchiveFormat.PLAIN, ArchiveFormat.formatOf(files().first()), "no round is due");
        housekeeper.work(NOON + HOUR, HOUR);
        assertEquals(ArchiveFormat.PACKED, ArchiveFormat.formatOf(files().first()));
        assertEquals(1L, writer.batches());
        assertEquals(Files.size(files().first()), housekeeper.sizeBytes());
    }

    @Test
    void aFileFromBeforeTheClockWasPutBackIsStillPacked() throws IOException {
        Housekeeper housekeeper = start(0, true);
        housekeeper.work(NOON + DAY, 0);
        write(NOON);
        writer.close();
        housekeeper.work(NOON + HOUR, HOUR);

        assertEquals(ArchiveFormat.PACKED, ArchiveFormat.formatOf(files().first()));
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

        assertEquals(2, files().size());
        assertFalse(Files.exists(oldest));
        assertEquals(1, events.size());
    }

    @Test
    void aFolderThatFailsStopsNoOtherAndIsNamedUntilItWorks() throws IOException {
        Housekeeper housekeeper = start(0, true);
        List<Path> finished = new ArrayList<>();
        for (int feeder = 1; feeder <= 3; feeder++) {
            VerifiedBatch batch = Batches.seal(
                    new BatchWriter(new Identity(Arrays.copyOf(new byte[] {(byte) feeder}, 32)), 7),
                    NOON,
                    Batches.modeS(9));
            writer.run(new ArchiveTask.AddBatch(batch, NOON), 0);
            finished.add(Files.setLastModifiedTime(
                    folder.resolve(batch.key().toHex()).resolve(ArchiveFormat.fileName(NOON)),
                    FileTime.fromMillis(NOON)));
        }
        writer.close();
        // This stops root too, as a folder's mode would not.
        Path obstacle = Files.createDirectories(
                finished.get(1).resolveSibling(Packer.TEMPORARY).resolve("in the way"));

        housekeeper.work(NOON + DAY, 0);

        assertFalse(ArchiveFormat.isPlain(finished.get(0)));
        assertFalse(ArchiveFormat.isPlain(finished.get(2)));
        assertTrue(
                housekeeper.problem().text().contains(finished.get(1).toString()),
                housekeeper.problem().text());

        Files.delete(obstacle);
        housekeeper.work(NOON + DAY + 5 * MINUTE, 5 * MINUTE);

        assertFalse(ArchiveFormat.isPlain(finished.get(1)));
        assertNull(housekeeper.problem());
    }

    @Test
    void aLimitThatCannotBeKeptIsAProblem() throws IOException {
        Housekeeper housekeeper = start(1000, false);
        Files.write(
                Files.createDirectory(folder.resolve("0".repeat(64))).resolve(ArchiveFormat.fileName(0)),
                "notes".repeat(300).getBytes(US_ASCII));

        housekeeper.work(NOON, 0);

        assertEquals(ProblemKind.HOUSEKEEPING_FAILS, housekeeper.problem().kind());
    }
}

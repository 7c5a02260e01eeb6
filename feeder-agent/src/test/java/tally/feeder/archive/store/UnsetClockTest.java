package tally.feeder.archive.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

class UnsetClockTest {
    private static final long NOON = 1_798_804_800_000L + 30 * DAY;

    private final BatchWriter chain = new BatchWriter(new Identity(new byte[32]), 7);

    @ParameterizedTest
    @ValueSource(longs = {DAY, NOON - DAY})
    void whatIsWrittenWhileNeitherSideKnowsTheTimeIsNotTheOldest(long unsetClock, @TempDir Path folder)
            throws IOException {
        List<Path> inOrder = new ArrayList<>();
        for (long wall : new long[] {NOON, unsetClock, unsetClock, NOON + HOUR}) {
            ArchiveWriter writer = new ArchiveWriter(Batches.SINK, folder, 0, path -> 0.5);
            VerifiedBatch batch = Batches.seal(chain, wall, Batches.modeS(1000));
            writer.run(new ArchiveTask.AddBatch(batch, wall), 0);
            writer.close();
            ArchiveFormat.forEachFile(
                    folder,
                    file -> {
                        if (!inOrder.contains(file)) {
                            inOrder.add(Files.setLastModifiedTime(file, FileTime.fromMillis(wall + SECOND)));
                        }
                    },
                    (path, cause) -> fail(cause));
        }
        List<Path> deleted = new ArrayList<>();
        new Retention(folder, 1).enforce(NOON + HOUR, (file, size) -> deleted.add(file), (path, cause) -> fail(cause));

        assertEquals(inOrder, deleted);
    }
}

package tally.feeder.cli.service;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.runtime.log.ProblemKind;

class KeyFileTest {
    @Test
    void aKeyInMemoryWillNotLast() {
        assertEquals(
                ProblemKind.KEY_WILL_NOT_LAST,
                KeyFile.willNotLast(Path.of("/dev/shm")).kind());
    }

    @Test
    void aFileSystemThatCannotBeFoundStopsNothing(@TempDir Path folder) {
        assertNull(KeyFile.willNotLast(folder.resolve("unmounted")));
    }
}

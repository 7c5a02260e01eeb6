package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.loop.Host;

class HostTest {
    @TempDir
    private Path folder;

    @Test
    void aHelperThatIsStuckForTenMinutesIsNoticed() throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        java.util.concurrent.Semaphore call = new java.util.concurrent.Semaphore(0);
        BlockingCalls helpers = new BlockingCalls(ended::countDown);
        helpers.start("stuck", call::acquireUninterruptibly);
        long later = System.nanoTime() + Host.STUCK_CALL_MILLIS * 1_000_000 + 1;

        assertTrue(helpers.advance(System.nanoTime()));
        assertFalse(helpers.advance(later));
        call.release();
        ended.await();
        assertTrue(helpers.advance(later));
    }

    @Test
    void aFileIsCreatedOnceReplacedWholeAndLeavesNothingBehind() throws IOException {
        Path file = folder.resolve("key");
        TextFiles.create(file, "first", TextFiles.PRIVATE);
        assertThrows(FileAlreadyExistsException.class, () -> TextFiles.create(file, "second", TextFiles.PRIVATE));
        assertEquals("first", TextFiles.read(file));
        TextFiles.replace(file, "\uFEFFthird", TextFiles.READABLE);

        assertEquals("third", TextFiles.read(file));
        assertEquals(TextFiles.READABLE, PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        assertArrayEquals(new String[] {"key"}, folder.toFile().list());
    }

    @Test
    void aBlockedLogLosesItsOldestLinesCountedAndBlocksNobody() throws InterruptedException {
        Semaphore output = new Semaphore(0);
        CountDownLatch blocked = new CountDownLatch(1);
        List<String> written = Collections.synchronizedList(new ArrayList<>());
        LogQueue queue = new LogQueue((level, line) -> {
            blocked.countDown();
            output.acquireUninterruptibly();
            written.add(line);
        });
        queue.add(Level.INFO, "first");
        blocked.await();
        IntStream.range(0, 1000).forEach(i -> queue.add(Level.INFO, "line " + i));
        output.release(1000);
        queue.flush(MINUTE);

        assertTrue(written.get(1).startsWith("744 log lines were lost"));
        assertEquals(258, written.size());
        assertEquals("line 999", written.get(257));
    }

    @Test
    void oneHolderHasAStateFolderAtATime() throws IOException {
        StateLock first = new StateLock(folder);
        assertThrows(ProblemException.class, () -> new StateLock(folder));
        first.close();

        assertFalse(StateLock.isHeld(folder));
        new StateLock(folder).close();
    }

    @Test
    void anEndlessFileIsRefused() {
        assertThrows(IOException.class, () -> TextFiles.read(Path.of("/dev/zero")));
    }

    @Test
    void aGeoidIsInterpolatedAlsoAcrossTheDateLineAndAtThePole() throws IOException {
        ByteBuffer grid = ByteBuffer.allocate(40 + 4 * 12)
                .putDouble(-90)
                .putDouble(-180)
                .putDouble(90)
                .putDouble(90)
                .putInt(3)
                .putInt(4);
        IntStream.range(0, 12).forEach(point -> grid.putFloat(point));
        Path file = Files.write(folder.resolve("grid.gtx"), grid.array());

        assertEquals(8.5, GeoidGrid.metresAt(file, 45, 45), 1e-9);
        assertEquals(5.5, GeoidGrid.metresAt(file, 0, 135), 1e-9);
        assertEquals(8, GeoidGrid.metresAt(file, 90, 180), 1e-9);
        assertThrows(IOException.class, () -> GeoidGrid.metresAt(folder.resolve("absent"), 0, 0));
    }

    @ParameterizedTest
    @CsvSource({"exception, 70", "memory, 70"})
    @Timeout(60)
    void aBugOnAHelperThreadEndsTheProcess(String bug, int status) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java, "-Xmx16m", "-cp", System.getProperty("java.class.path"), Doomed.class.getName(), bug)
                .redirectErrorStream(true)
                .start();

        assertTrue(
                new String(process.getInputStream().readAllBytes(), UTF_8).contains("internal error in thread helper"));
        assertEquals(status, process.waitFor());
    }

    static final class Doomed {
        public static void main(String[] arguments) throws InterruptedException {
            Lifetime.endOnAnyBug();
            new BlockingCalls(() -> {})
                    .start("helper", () -> Arrays.fill(new long[arguments[0].equals("memory") ? 1 << 26 : -1], 1));
            Thread.sleep(30_000);
        }
    }
}

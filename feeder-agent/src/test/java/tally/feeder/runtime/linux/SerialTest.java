package tally.feeder.runtime.linux;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.feed.source.ReceptionConsumer;
import tally.feeder.feed.source.Source;
import tally.feeder.wire.ClockClass;

/** The real serial library on a real pty. */
class SerialTest implements ReceptionConsumer {
    @AutoClose
    private final HurriedHost host = new HurriedHost();

    private final List<Long> counters = new ArrayList<>();
    private int epochs;
    private Source source;

    @TempDir
    private Path folder;

    SerialTest() throws IOException {}

    @Override
    public void add(Reception heard, long now) {
        counters.add(heard.counter());
    }

    @Override
    public void beginEpoch(long now) {
        epochs++;
    }

    @BeforeEach
    void open() {
        source = new Source(
                host, new SourceSetting(false, folder.resolve("receiver").toString(), null, 0, null, NEVER), this);
    }

    @AfterEach
    void close() {
        source.close();
    }

    private void runUntil(BooleanSupplier condition) {
        host.runUntil(condition, () -> source.poll(host.now(), host.now() % SECOND < 10));
    }

    private boolean says(String words) {
        return String.valueOf(source.status(host.now()).problem()).contains(words);
    }

    @Test
    void aDeviceThatIsMissingThenSilentThenUnpluggedAndRenumberedIsFollowedThroughout() throws IOException {
        runUntil(() -> says("no such device"));
        for (int plugging = 1; plugging <= 2; plugging++) {
            // The spare takes the old device's number, so that the next one gets another.
            try (Pty spare = plugging == 2 ? new Pty(folder.resolve("spare")) : null;
                    Pty device = new Pty(folder.resolve("receiver"))) {
                StringBuilder commands = new StringBuilder();
                runUntil(() -> commands.append(device.read()).indexOf("\u001a1C") >= 0 && says("no bytes"));
                counters.clear();
                talk(device);
                assertEquals(LongStream.rangeClosed(1, 500).boxed().toList(), counters);
                assertTrue(spare == null || spare.read().isEmpty());
            }
            runUntil(() -> says("no such device"));
        }

        assertEquals(1, epochs);
        assertEquals(ClockClass.BEAST, source.clock());
    }

    @Test
    void aFileIsNoSerialPort() throws IOException {
        Files.writeString(folder.resolve("receiver"), "*1234;\n");

        runUntil(() -> says("serial port"));

        assertEquals(List.of(), counters);
    }

    @Test
    void aPortThatAnotherProgramReadsIsNotOpenedUntilThatOneHasGone() throws Exception {
        try (Pty device = new Pty(folder.resolve("receiver"))) {
            Process other = new ProcessBuilder("sleep", "60")
                    .redirectInput(folder.resolve("receiver").toFile())
                    .start();
            try {
                runUntil(() -> says("another program has it open: sleep (process " + other.pid() + ")"));
                assertEquals("", device.read());
            } finally {
                other.destroy();
            }
            runUntil(() -> says("no bytes"));
        }
    }

    @Test
    void aBridgeThatHoldsBothEndsOfItsPtyIsNoSecondReader() throws Exception {
        Path link = folder.resolve("receiver");
        Process bridge = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Djna.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Pty.class.getName(),
                        link.toString())
                .start();
        try {
            assertTrue(Integer.parseInt(bridge.inputReader().readLine()) > 2);
            assertDoesNotThrow(() -> SerialHolders.requireNone(link.toRealPath()));
        } finally {
            bridge.getOutputStream().close();
            bridge.waitFor();
        }
    }

    @Test
    void aBridgesChildThatEndsWhileItIsExaminedIsNoSecondReader() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/socat")), "this takes socat");
        Path link = folder.resolve("receiver");
        Path script = Files.writeString(folder.resolve("children"), "while echo; do sleep 0.001; done");
        Process bridge = new ProcessBuilder("socat", "-U", "PTY,rawer,link=" + link, "EXEC:/bin/sh " + script).start();
        try {
            while (bridge.isAlive() && !Files.exists(link)) {
                Thread.yield();
            }
            for (int i = 0; i < 500; i++) {
                SerialHolders.requireNone(link.toRealPath());
            }
            assertTrue(bridge.isAlive());
        } finally {
            bridge.destroy();
        }
    }

    @Test
    void aPortThatIsHeldUnderAnotherNameIsFound() throws Exception {
        Path alias = Files.createDirectory(folder.resolve("dev")).resolve("radio");
        new ProcessBuilder("mknod", alias.toString(), "c", "1", "7").start().waitFor();
        assumeTrue(Files.isReadable(alias), "making a device takes root");
        Process other =
                new ProcessBuilder("sleep", "60").redirectInput(alias.toFile()).start();
        try {
            IOException refusal =
                    assertThrows(IOException.class, () -> SerialHolders.requireNone(Path.of("/dev/full")));
            assertTrue(refusal.getMessage().contains("sleep (process " + other.pid()));
        } finally {
            other.destroy();
        }
    }

    @Test
    void aDecodersCommandLineShowsItsDeviceWhereItsDescriptorsAreHidden() {
        Path device = Path.of("/dev/null");

        assertTrue(SerialHolders.namesDevice(List.of("readsb", "--beast-serial=/dev/../dev/null"), device));
        assertTrue(SerialHolders.namesDevice(List.of("beast-splitter", "--serial", "/dev/null"), device));
        assertFalse(SerialHolders.namesDevice(List.of("readsb", "--device-type", "rtlsdr", "/dev/zero"), device));
    }

    @Test
    void theKernelTakesTheExclusiveFlag() throws IOException {
        try (Pty device = new Pty(folder.resolve("receiver"))) {
            int descriptor = device.openOtherEnd();
            int[] exclusive = new int[1];

            SerialHolders.setExclusive(folder.resolve("receiver").toRealPath());

            assertEquals(0, Libc.ioctl(descriptor, 0x80045440, exclusive)); // TIOCGEXCL
            assertEquals(1, exclusive[0]);
        }
    }

    private void talk(Pty device) {
        ByteBuffer frames = frames();
        runUntil(() -> {
            device.write(frames);
            return counters.contains(500L);
        });
    }

    private static ByteBuffer frames() {
        ByteBuffer frames = ByteBuffer.allocate(30_000);
        Reception heard = new Reception();
        for (int counter = 1; counter <= 500; counter++) {
            // Bytes that a terminal which is not raw would act on.
            heard.set(Reception.MODE_S_SHORT, counter, 0x11, new byte[] {3, 4, 10, 13, 0x13, 0x1a, 0x7f}, 0, 7);
            BeastEncoder.reception(heard, frames);
        }
        return frames.flip();
    }
}

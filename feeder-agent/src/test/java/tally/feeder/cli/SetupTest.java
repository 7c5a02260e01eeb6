package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.setup.Dialogue;
import tally.feeder.cli.setup.Setup;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sim.Surroundings;

@Timeout(60)
class SetupTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, UTF_8);
    private final Surroundings near = Surroundings.healthy();
    private final Host host = near.host();
    private Path config;

    @TempDir
    private Path folder;

    @BeforeEach
    void start() throws IOException {
        config = Files.writeString(
                folder.resolve("conf"),
                "# the roof\nstate = " + folder.resolve("state") + "\nsource = " + near.source() + " ; readsb\n");
    }

    private int setup(String answers, String... flags) throws Exception {
        Invocation call = new Invocation(
                Command.SETUP,
                Stream.concat(Stream.of("--config", config.toString()), Stream.of(flags))
                        .toArray(String[]::new));
        try {
            return Exit.of(new Setup(
                            host,
                            call.configuration(),
                            new Dialogue(new ByteArrayInputStream(answers.getBytes(UTF_8)), out),
                            folder)
                    .run(call.values(Flag.REMOVE_RELAY), call.has(Flag.REMOVE_PLACE), call.has(Flag.FORCE)));
        } catch (EOFException e) {
            throw new AssertionError("the answers ran out after:\n" + printed, e);
        }
    }

    private Path put(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.writeString(folder.resolve(path), text);
    }

    private void assertPrinted(String... words) {
        Stream.of(words)
                .forEach(each -> assertTrue(
                        printed.toString(UTF_8).replaceAll("\\s+", " ").contains(each.replaceAll("\\s+", " ")),
                        each + " in " + printed));
    }

    @Test
    void flagsAddARelayAndChangeAValueOnlyIfTheCheckPassesAndKeepTheRest() throws Exception {
        Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-rw----"));
        String before = Files.readString(config) + "relay = " + near.relay() + "\n";
        String dead = "gone.example:10900=" + KeyFile.fresh().publicKey();
        assertEquals(0, setup("", "--relay", near.relay()));
        assertEquals(1, setup("", "--relay", dead));
        assertEquals(before, Files.readString(config));

        assertEquals(0, setup("", "--ceiling", "9000"));
        assertEquals(0, setup("", "--relay", dead, "--force"));
        assertEquals(before + "relay = " + dead + "\nceiling = 9000\n", Files.readString(config));
        assertEquals("rw-rw----", PosixFilePermissions.toString(Files.getPosixFilePermissions(config)));
        assertPrinted("added ceiling = 9000");
    }

    @Test
    void aNewFileIsPrivateAndItsStateIsAWholePath() throws Exception {
        Files.delete(config);
        Path relative = Path.of("").toAbsolutePath().relativize(folder.resolve("state"));

        assertEquals(0, setup("", "--relay", near.relay(), "--source", near.source(), "--state", relative.toString()));
        assertTrue(Files.readAllLines(config).contains("state = " + folder.resolve("state")));
        assertFalse(Files.getPosixFilePermissions(config).contains(PosixFilePermission.OTHERS_READ));
    }

    @Test
    void theInterviewOffersTheDecodersPlaceAndKeepsEveryAnswerThroughRefusals() throws Exception {
        put("etc/default/readsb", "#X=\"--lat 1 --lon 1\"\nDECODER_OPTIONS=\"--lat=51.50123 --lon -0.10456\"\n");
        Files.writeString(config, "relays = 2\n", StandardOpenOption.APPEND);
        String first = "\n" + near.source() + "\n\noff\nnonsense\n" + near.relay() + "\n" + near.relay()
                + "\n\ny\n5\n1 GB\nyes\n\n\n1,200ft\n30 m\n\n";

        assertEquals(0, setup(first + "\n" + "\n\n\n\n\n5 GB\n\n\n\n\n\n\n"));
        assertPrinted(
                "source is the same",
                "This feeder's key",
                "write HOST:PORT=KEY",
                "already named",
                "GB a month for each relay",
                "becomes public",
                "thousands or decimals",
                "out of multilateration",
                "write 2 GB or more",
                "51.50123, -0.10456");
        assertTrue(Files.readAllLines(config)
                .containsAll(List.of("budget = 5 GB", "lat = 51.50123", "relay = " + near.relay())));
    }

    @Test
    void withoutARelayTheOtherAnswersAreSaved() throws Exception {
        assertEquals(1, setup("\n\n\ny\n5 GB\n\n"));

        assertPrinted("keep your own archive", "nothing was started");
        assertTrue(Files.readAllLines(config).contains("budget = 5 GB"));
    }

    @Test
    void aRelayThatHasMovedKeepsItsLineAndAFlagRemovesOne() throws Exception {
        String key = near.relay().substring(near.relay().indexOf('='));
        String other = "gone.example:1=" + KeyFile.fresh().publicKey();
        Files.writeString(
                config,
                "relay = old.example:10900" + key + " # the club\nrelay = " + other + "\n",
                StandardOpenOption.APPEND);

        assertEquals(0, setup("", "--relay", near.relay(), "--remove-relay", "Gone.Example:1"));
        assertTrue(Files.readString(config).endsWith("relay = " + near.relay() + " # the club\n"));
        for (String address : List.of("gone.example:1", near.relay())) {
            assertThrows(BadSetting.class, () -> setup("", "--remove-relay", address));
        }
    }

    @Test
    void aChangeThatWasMadeMeanwhileIsNotUndone() throws Exception {
        Invocation call =
                new Invocation(Command.SETUP, new String[] {"--config", config.toString(), "--relay", near.relay()});
        PrintStream meddling = new PrintStream(printed) {
            @Override
            public void print(Object text) {
                assertDoesNotThrow(() -> Files.writeString(config, "# mine\n", StandardOpenOption.APPEND));
            }
        };
        Setup setup =
                new Setup(host, call.configuration(), new Dialogue(InputStream.nullInputStream(), meddling), folder);

        assertTrue(assertThrows(IOException.class, () -> setup.run(List.of(), false, false))
                .getMessage()
                .contains("changed meanwhile"));
        assertTrue(Files.readString(config).endsWith("# mine\n"));
    }

    @Test
    void thePlaceIsWithdrawnWithoutATraceEvenWhileTheRelayIsAway() throws Exception {
        assertEquals(
                0,
                setup(
                        "",
                        "--relay",
                        "gone.example:10900=" + KeyFile.fresh().publicKey(),
                        "--lat",
                        "50.3",
                        "--lon",
                        "8.4",
                        "--alt",
                        "9",
                        "--force"));
        assertPrinted("Back up");
        printed.reset();
        assertEquals(0, setup("", "--remove-place"));
        assertFalse(Files.readString(config).contains("50.3"));
        assertFalse(printed.toString(UTF_8).contains("Back up"));
    }

    @Test
    void withoutARelayOnlyAYesSetsUpAnArchive() throws Exception {
        Path sink = folder.resolve("tally-feeder-sink.conf");
        assertEquals(1, setup("\n".repeat(6)));
        assertPrinted("it would write about", "delete its oldest files past");
        assertFalse(Files.exists(sink) || Files.exists(folder.resolve("state-sink")));
    }
}

package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

@Timeout(60)
class CommandsTest {
    @TempDir
    private Path folder;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, UTF_8);
    private Path config;
    private Path state;

    @BeforeEach
    void makeFiles() throws IOException {
        state = folder.resolve("state");
        config = Files.writeString(folder.resolve("conf"), "state = " + state + "\n");
    }

    private int run(String... words) {
        printed.reset();
        return Main.run(words, InputStream.nullInputStream(), out, out::println);
    }

    private int configured(String command, String... flags) {
        return run(Stream.concat(Stream.of(command, "--config", config.toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    private void assertPrinted(String words) {
        assertTrue(
                printed.toString(UTF_8).replaceAll("\\s+", " ").contains(words.replaceAll("\\s+", " ")),
                printed.toString(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "feed",
                "run --celing 1",
                "run --lat",
                "run --la 1",
                "key extra",
                "key --instance ../x",
                "key --instance a --sink",
                "verify",
                "verify --json --beast .",
                "check --sink --lat 1",
                "demo --seconds 0",
                "demo --relay a:1=b"
            })
    void wrongUsageIsExit64(String line) {
        assertEquals(64, run(line.split(" ")));
    }

    @Test
    void helpNamesEverySettingThatTheManualLists() throws IOException {
        Map.of("run", "settings.md", "sink", "sink.md").forEach((command, page) -> {
            assertEquals(0, run(command, "--help"));
            List<String> names = settingsListedIn(page);
            assertTrue(names.size() >= 5, page);
            names.forEach(name -> assertPrinted("  --" + name + " "));
        });
    }

    private static List<String> settingsListedIn(String page) {
        try {
            String table = Files.readString(Path.of("../docs", page))
                    .split("\\| Default \\|")[1]
                    .split("\n\n")[0];
            return Pattern.compile("(?m)^\\| `([a-z-]+)`")
                    .matcher(table)
                    .results()
                    .map(row -> row.group(1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theKeyIsMadeOncePrivatelyAndOnlyItsPublicHalfIsShown() throws IOException {
        assertEquals(0, configured("key"));
        String shown = printed.toString(UTF_8);
        assertEquals(0, configured("key"));

        assertEquals(shown, printed.toString(UTF_8));
        assertEquals(
                Identity.fromKeyFile(Files.readString(state.resolve("key"))).publicKey() + "\n", shown);
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(state.resolve("key"))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\0\0\0", "c2hvcnQ=\n"})
    void aDamagedKeyIsExit78AndIsKept(String content) throws IOException {
        Files.writeString(Files.createDirectory(state).resolve("key"), content);

        assertEquals(78, configured("key"));
        assertEquals(content, Files.readString(state.resolve("key")));
    }

    @Test
    void withoutARelayNothingRunsAndNoKeyIsMade() {
        assertEquals(78, configured("run"));
        assertPrinted("no relay is set");
        assertFalse(Files.exists(state));
    }

    @Test
    void checkPassesAndPublishesNothingAndAFlagWins() throws Exception {
        Files.writeString(config, "relay = nonsense\nlat = 1\nlon = 2\nalt-msl = 3\n", StandardOpenOption.APPEND);
        try (Neighbours near = new Neighbours(true, null)) {
            assertEquals(
                    0,
                    configured(
                            "check", "--source", near.source, "--relay", near.relay, "--lon", "-1.5", "--alt", "-10ft"),
                    () -> printed + "The sink said: " + near.log);
            assertPrinted("the public place is 1, -1.5,");
            assertPrinted("-3 m above the ellipsoid");
            assertPrinted("receiving BEAST");
            assertEquals(0, near.batches.get());
        }
    }

    @Test
    void checkNamesEachFailingStep() throws Exception {
        try (Neighbours near = new Neighbours(false, null);
                ServerSocket decoder = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            FutureTask<Long> talking = new FutureTask<>(() -> {
                try (Socket peer = decoder.accept()) {
                    peer.getOutputStream()
                            .write(HexFormat.of().parseHex("1a33000000000001508d4840d6202cc371c32ce0576098"));
                    return peer.getInputStream().transferTo(OutputStream.nullOutputStream());
                }
            });
            new Thread(talking).start();
            String key = "=" + KeyFile.fresh().publicKey();
            assertEquals(
                    1,
                    configured(
                            "check",
                            "--source",
                            folder + "/absent",
                            "--relay",
                            near.relay,
                            "--relay",
                            near.relay.split("=")[0] + key,
                            "--relay",
                            Loopback.unused() + key,
                            "--relay",
                            "127.0.0.1:" + decoder.getLocalPort() + key));
            List.of("no such device", "admit the key", "wrong relay key; compare", "connection refused", "wrong port")
                    .forEach(this::assertPrinted);
        }
    }

    @Test
    void statusIsLiveOrSaysThatItIsNot() throws Exception {
        String[] status = {"status", "--json", "--state", folder.toString()};
        assertEquals(3, run(status));
        try (Neighbours near = new Neighbours(true, folder)) {
            while (run(status) != 0 || near.batches.get() == 0) {
                assertTrue(printed.toString(UTF_8).contains("\"uptime_s\""));
            }
            assertDocumented(new JSONObject(printed.toString(UTF_8)));
            assertEquals(0, run("status", "--state", folder.toString()));
            assertPrinted("receiving BEAST");
            near.freeze();

            assertEquals(1, run(status));
            assertPrinted("gave no report");
        }
    }

    private static void assertDocumented(Object json) throws IOException {
        if (json instanceof JSONArray array) {
            assertDocumented(array.get(0));
        } else if (json instanceof JSONObject object) {
            String docs =
                    Files.readString(Path.of("../docs/status.md")) + Files.readString(Path.of("../docs/receivers.md"));
            for (String key : object.keySet()) {
                assertTrue(docs.contains("`" + key + "`"), key);
                assertDocumented(object.get(key));
            }
        }
    }

    @Test
    void aNewKeyKeepsTheOldOneAndRacingCommandsAgreeOnOne() throws Exception {
        Set<PublicKey> made = IntStream.range(0, 8)
                .parallel()
                .mapToObj(i -> {
                    try {
                        return KeyFile.loadOrCreate(state).publicKey();
                    } catch (BadSetting | IOException e) {
                        throw new AssertionError(e);
                    }
                })
                .collect(Collectors.toSet());
        assertEquals(Set.of(KeyFile.loadOrCreate(state).publicKey()), made);

        assertEquals(0, configured("key", "--new"));
        File[] kept = state.toFile().listFiles((parent, name) -> name.startsWith("key.2"));
        assertEquals(made, Set.of(KeyFile.load(kept[0].toPath()).publicKey()));
        assertFalse(made.contains(KeyFile.loadOrCreate(state).publicKey()));
    }

    @Test
    void theDemoVerifiesAllThatItSent() {
        assertEquals(0, run("demo", "--seconds", "1"));
        assertPrinted("unchanged and in order");
    }

    @Test
    void theManualPageAndTheDocsGiveTheSameExitCodes() throws IOException {
        String page = Files.readString(Path.of("../packaging/share/tally-feeder.1"))
                .split("\\.SH EXIT STATUS\n")[1]
                .split("\\.SH")[0];
        String table = Files.readString(Path.of("../docs/settings.md")).split("\\| Code \\| Meaning \\|\n.*\n")[1];

        assertEquals(table, page.replaceAll("\\.TP\n\\.B (\\d+)\n(.*)", "| $1 | $2 |"));
    }

    @Test
    void verifyExportsOnlyWhatVerifiesAndSaysSoApart() throws IOException {
        ByteArrayOutputStream exported = new ByteArrayOutputStream();
        int exit = Main.run(
                new String[] {"verify", "--beast", "src/test/resources/1.1.0", config.toString()},
                InputStream.nullInputStream(),
                new PrintStream(exported),
                out::println);

        assertEquals(1, exit);
        assertPrinted("40 receptions in");
        assertPrinted("at byte 0 of " + config);
        assertEquals(
                40,
                Pattern.compile("\\x1a\\x1a|\\x1a([23])")
                        .matcher(exported.toString(ISO_8859_1))
                        .results()
                        .filter(frame -> frame.group(1) != null)
                        .count());
    }

    @Test
    void aFloodOfAskersDoesNotMakeAFeederLookDegraded() throws Exception {
        try (Neighbours near = new Neighbours(true, folder)) {
            List<SocketChannel> flood = new ArrayList<>();
            for (int i = 0; i < 600; i++) {
                flood.add(SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(LocalSocket.NAME))));
            }
            run("status", "--prometheus", "--state", folder.toString());
            for (SocketChannel asker : flood) {
                asker.close();
            }

            assertPrinted("tally_feeder_relay_feeding{relay=\"" + near.relay.split("=")[0] + "\"}");
        }
    }
}

package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** Questions to an archive in which two antennas heard the same two aircraft from noon on, half a second apart. */
class VerifyTest {
    private static final long NOON = 1_796_126_400_000L;
    private static final List<String> MESSAGES = List.of(
            "8D40621D58C386435CC412692AD6",
            "8D40621D58C382D690C8AC2863A7",
            "8D4840D6202CC371C32CE0576098",
            "8C4841753A9A153237AEF0F275BE");
    private static final Place ROOF = new Place(519_900_000, 43_750_000, 34, 0);

    private final Identity roof = new Identity(new byte[32]);
    private final Identity shed = new Identity(Arrays.copyOf(new byte[] {1}, 32));
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final List<String> errors = new ArrayList<>();

    @TempDir
    private Path archive;

    private static List<VerifiedBatch> chain(Identity feeder, long boot, long first, int count) {
        BatchWriter writer = new BatchWriter(feeder, boot);
        return LongStream.range(0, count)
                .mapToObj(second -> Batches.seal(
                        writer,
                        first + second * SECOND,
                        IntStream.range(0, 4)
                                .mapToObj(i -> Batches.heard(
                                        '3',
                                        (4 * second + i + 1) * 3_000_000,
                                        9,
                                        HexFormat.of().parseHex(MESSAGES.get(i))))
                                .toList()))
                .toList();
    }

    private void store(Identity feeder, long named, long infoMillis, Place place, List<VerifiedBatch> batches)
            throws IOException {
        try (RecordFile file = new RecordFile(archive.resolve(feeder.publicKey().toHex()), named)) {
            file.append(
                    SignedRecord.INFO,
                    new ReceiverInfo(feeder.publicKey(), infoMillis, place, 1, "test", List.of()).sign(feeder));
            for (VerifiedBatch batch : batches) {
                file.append(SignedRecord.BATCH, batch.signed());
            }
        }
    }

    private void storeClub() throws IOException {
        store(roof, NOON, NOON, ROOF, chain(roof, 1, NOON + SECOND, 120));
        store(shed, NOON, NOON, null, chain(shed, 1, NOON + 1100, 120));
    }

    private int verify(String... flags) {
        printed.reset();
        return Main.run(
                Stream.concat(Stream.of("verify", archive.toString()), Stream.of(flags))
                        .toArray(String[]::new),
                InputStream.nullInputStream(),
                new PrintStream(printed),
                errors::add);
    }

    @Test
    void gapsAndPlacesHaveTheirTimesWhateverTheFilesAreCalled() throws IOException {
        List<VerifiedBatch> first = chain(roof, 1, NOON, 60);
        Place moved = new Place(1, 2, 3, 0);
        store(roof, NOON, NOON, ROOF, first.subList(5, 20));
        store(roof, 0, NOON, ROOF, first.subList(50, 60));
        store(roof, 1, NOON, moved, chain(roof, 2, NOON + 100 * SECOND, 10).subList(4, 10));
        store(roof, 2, NOON - 400 * DAY, ROOF, chain(roof, 3, NOON + HOUR, 1));

        VerifyReport.Feeder found = Verifier.verify(archive).feeders().get(0);
        assertEquals(
                List.of(
                        new VerifyReport.Gap(NOON + 19_000, NOON + 50_000, 30),
                        new VerifyReport.Gap(NOON + 59_000, NOON + 104_000, 4),
                        new VerifyReport.Gap(NOON + 109_000, NOON + HOUR, 0)),
                found.gaps());
        assertEquals(
                List.of(
                        VerifyReport.PlaceSpan.of(ROOF, NOON + 5000, NOON + 59_000),
                        VerifyReport.PlaceSpan.of(moved, NOON + 104_000, NOON + 109_000)),
                found.places());
        assertEquals(34L, found.missingBatches());
        assertEquals(3L, found.boots());
        assertEquals(moved, found.place());
        assertEquals(0, verify());
        assertTrue(
                printed.toString(UTF_8).contains("gap      2026-12-01T12:00:19Z to 2026-12-01T12:00:50Z: 30 batches"));
    }

    @Test
    void aFeederThatOnlyLaterSentAPlaceIsNotSaidToHaveHadAnother() throws IOException {
        store(roof, NOON, NOON, null, chain(roof, 1, NOON, 5));
        store(roof, NOON + HOUR, NOON + HOUR, ROOF, chain(roof, 2, NOON + HOUR, 5));

        assertEquals(0, verify());

        assertTrue(printed.toString(UTF_8).contains("it did not always state the same place"));
    }

    @Test
    void theSameFaultIsReportedOnceWithItsCount() throws IOException {
        for (int boot = 1; boot <= 3; boot++) {
            try (RecordFile file =
                    new RecordFile(archive.resolve(roof.publicKey().toHex()), NOON + boot * HOUR)) {
                byte[] forged =
                        chain(roof, boot, NOON + boot * HOUR, 1).get(0).signed().clone();
                forged[forged.length - 1] ^= 1;
                file.append(SignedRecord.BATCH, forged);
            }
        }

        assertEquals(1, verify());

        String report = printed.toString(UTF_8);
        assertEquals(1, report.lines().filter(line -> line.startsWith("FAULT")).count(), report);
        assertTrue(report.contains("3 times in 3 files, first at byte"), report);
    }

    @Test
    void anotherKeyThanTheFoldersOrTheAcceptedOnesFailsAndSoDoesNoBatch() throws IOException {
        store(roof, NOON, NOON, ROOF, List.of());
        assertEquals(1, verify());
        storeClub();
        Files.createFile(archive.resolve("README"));
        assertEquals(0, verify("--json"));
        assertTrue(printed.toString(UTF_8).contains("README"));
        assertEquals(1, verify("--accept", roof.publicKey() + " roof"));
        assertEquals(0, verify("--accept", roof.publicKey() + " roof", "--feeder", "roof"));
        store(roof, NOON + 5, NOON, ROOF, chain(shed, 9, NOON, 1));

        assertEquals(1, verify());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-12-01 12:01",
                "2026-12-01T12:01:00Z",
                "2026-12-01t13:01+01:00",
                "2026-12-01 07:01:00 -0500",
                "2026-12-01 12:01 UTC"
            })
    void aTableHasEachSelectedReceptionInTheOrderOfTime(String from) throws IOException {
        storeClub();
        assertEquals(
                0,
                verify(
                        "--csv",
                        "--from",
                        from,
                        "--to",
                        "2026-12-01 12:01:01",
                        "--accept",
                        roof.publicKey() + " roof",
                        "--accept",
                        shed.publicKey() + " =a,\"b\"",
                        "--aircraft",
                        "40621D",
                        "--aircraft",
                        "484175"));

        assertEquals(
                List.of(
                        "time,timestamp,feeder,icao24,rawmsg,latitude,longitude,altitude_ft,callsign",
                        "2026-12-01T12:01:00.000Z,1796126460.000,roof,484175,8c4841753a9a153237aef0f275be,,,,",
                        "2026-12-01T12:01:00.100Z,1796126460.100,\"'=a,\"\"b\"\"\",484175,8c4841753a9a153237aef0f275be,,,,",
                        "2026-12-01T12:01:00.250Z,1796126460.250,roof,40621d,8d40621d58c386435cc412692ad6,52.26578,3.93891,38000,",
                        "2026-12-01T12:01:00.350Z,1796126460.350,\"'=a,\"\"b\"\"\",40621d,8d40621d58c386435cc412692ad6,52.26578,3.93891,38000,",
                        "2026-12-01T12:01:00.500Z,1796126460.500,roof,40621d,8d40621d58c382d690c8ac2863a7,52.25720,3.91937,38000,",
                        "2026-12-01T12:01:00.600Z,1796126460.600,\"'=a,\"\"b\"\"\",40621d,8d40621d58c382d690c8ac2863a7,52.25720,3.91937,38000,"),
                printed.toString(UTF_8).lines().toList());
    }

    @Test
    void anExcerptHoldsTheSelectionAndVerifiesAlone(@TempDir Path excerpt) throws IOException {
        storeClub();
        assertEquals(
                0,
                verify(
                        "--from",
                        "2026-12-01 12:01",
                        "--to",
                        "2026-12-01 12:01:10",
                        "--feeder",
                        roof.publicKey().toString(),
                        "--aircraft",
                        "4840d6",
                        "--extract",
                        excerpt.toString()));
        assertTrue(printed.toString(UTF_8)
                .contains("2026-12-01T12:01:00Z to 2026-12-01T12:01:09Z: 4840d6, 10 receptions"));

        VerifyReport report = Verifier.verify(excerpt);
        assertTrue(report.verified());
        assertEquals(1, report.feeders().size());
        assertEquals(10L, report.feeders().get(0).batches());
        assertEquals(ROOF, report.feeders().get(0).place());
        assertEquals(1, verify("--extract", excerpt.toString()));
        assertTrue(errors.get(0).contains("not empty"));
    }

    @Test
    void aReplayStatesEachTimeAndFeeder() throws IOException {
        storeClub();
        assertEquals(0, verify("--replay", "--to", "2026-12-01 12:00:01", "--aircraft", "4840d6"));

        HexFormat hex = HexFormat.of();
        String frame =
                "1a33" + hex.toHexDigits(9_000_000, 12) + "09" + MESSAGES.get(2).toLowerCase(Locale.ROOT);
        assertEquals(
                "1ae8" + hex.toHexDigits(Long.reverseBytes(NOON + 750)) + frame + "1ae8"
                        + hex.toHexDigits(Long.reverseBytes(NOON + 850)) + "1a31" + "00".repeat(9) + "1ae3"
                        + hex.toHexDigits(shed.publicKey().prefix()) + frame,
                hex.formatHex(printed.toByteArray()));
    }

    @ParameterizedTest
    @CsvSource({
        "--from, 01/02/2026, 2026-12-01",
        "--to, 2026-02-30, 2026-12-01",
        "--aircraft, DLH123, hex",
        "--feeder, attic, --accept"
    })
    void anUnclearQuestionIsRefusedWithAnExample(String flag, String value, String advice) {
        assertEquals(64, verify(flag, value));
        assertTrue(errors.get(0).contains(advice), errors.get(0));
    }

    @Test
    void anExcerptOfAnAircraftThatNobodyHeardIsRefused(@TempDir Path parent) throws IOException {
        storeClub();
        assertEquals(
                1,
                verify(
                        "--aircraft",
                        "4840d7",
                        "--extract",
                        parent.resolve("new").toString()));
        assertFalse(Files.exists(parent.resolve("new")));
    }

    @Test
    void theCommandInAnExcerptsNoteNamesEveryFeederAndKeepsNamesAsText(@TempDir Path excerpt) throws IOException {
        storeClub();
        assertEquals(
                0,
                verify(
                        "--accept",
                        roof.publicKey() + " Jo's $(roof)",
                        "--accept",
                        shed.publicKey().toString(),
                        "--aircraft",
                        "4840d6",
                        "--extract",
                        excerpt.toString()));
        String note = Files.readString(excerpt.resolve("README.txt"));
        assertTrue(note.contains("--accept '" + roof.publicKey() + " Jo'\\''s $(roof)'"), note);
        assertTrue(note.contains("--accept '" + shed.publicKey() + "'"), note);
    }

    @Test
    void gpsCountersAreDatedRightAlsoBeforeTheFeederHasDeclaredThem() throws IOException {
        BatchWriter chain = new BatchWriter(roof, 1);
        try (RecordFile file = new RecordFile(archive, NOON)) {
            for (long second = 0; second < 12; second++) {
                file.append(
                        SignedRecord.INFO,
                        new ReceiverInfo(roof.publicKey(), NOON, null, second < 10 ? 1 : 4, "test", List.of())
                                .sign(roof));
                long whole = (43_200 + second) << 30;
                file.append(
                        SignedRecord.BATCH,
                        Batches.seal(
                                        chain,
                                        NOON + second * SECOND + 700,
                                        List.of(
                                                Batches.heard('3', whole + 500_000_000, 9, new byte[14]),
                                                Batches.heard('3', whole + 700_000_000, 9, new byte[14])))
                                .signed());
            }
        }
        assertEquals(0, verify("--csv"));
        assertEquals(
                LongStream.range(0, 24)
                        .mapToObj(n -> Instant.ofEpochMilli(NOON + n / 2 * SECOND + 500 + n % 2 * 200))
                        .toList(),
                printed.toString(UTF_8)
                        .lines()
                        .skip(1)
                        .map(row -> Instant.parse(row.split(",", -1)[0]))
                        .toList());
    }
}

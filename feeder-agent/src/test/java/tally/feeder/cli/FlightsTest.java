package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.Reception;
import tally.feeder.beast.Transmissions;
import tally.feeder.feed.thinning.Chooser;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Observations;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** A neighbour asks what flew over the house. Two antennas each heard a part of it. */
class FlightsTest {
    private static final long NOON = 1_796_126_400_000L;
    private static final Coordinates HOUSE = new Coordinates(50.05, 8.1);
    private static final int LOW = 0x3D2A51;
    private final TreeMap<Long, byte[]> sky = new TreeMap<>();
    private final List<String> accepted = new ArrayList<>();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final List<String> errors = new ArrayList<>();

    @TempDir
    private Path archive;

    /** The aircraft flies east at 50 m/s for four minutes, and is abeam the house at the given second. */
    private void overfly(int address, long abeam, double kmNorth, int feet, int periodMillis) {
        for (int n = 0; n < 240_000 / periodMillis; n++) {
            long millis = (abeam - 120) * SECOND + (long) n * periodMillis + (address == LOW ? 0 : 50);
            sky.put(
                    millis,
                    Transmissions.airborne(
                            address,
                            Transmissions.moved(HOUSE, kmNorth, (millis / 1000.0 - abeam) * 0.05),
                            n & 1,
                            feet));
            sky.put(millis + 1, Transmissions.velocity(address, 97, 500));
            sky.put(millis + 2, Transmissions.callsign(address, address == LOW ? "D-EABC" : "DLH4AB"));
        }
    }

    /** Returns what a feeder on a budget keeps of one second. */
    private static List<Reception> thinned(List<Reception> heard, Chooser chooser, long bytesPerSecond, long second) {
        Observations held = new Observations();
        heard.forEach(held::add);
        chooser.choose(held, bytesPerSecond, SECOND, second * SECOND);
        return IntStream.range(0, heard.size())
                .filter(chooser::isKept)
                .mapToObj(heard::get)
                .toList();
    }

    private void store(String name, int from, int to, long clockErrorMillis, long lateMillis) throws IOException {
        store(name, from, to, clockErrorMillis, lateMillis, (heard, second) -> heard);
    }

    private void store(
            String name,
            int from,
            int to,
            long clockErrorMillis,
            long lateMillis,
            BiFunction<List<Reception>, Long, List<Reception>> kept)
            throws IOException {
        Identity feeder = new Identity(Arrays.copyOf(new byte[] {(byte) accepted.size()}, 32));
        accepted.addAll(List.of("--accept", feeder.publicKey() + " " + name));
        BatchWriter chain = new BatchWriter(feeder, 1);
        try (RecordFile file = new RecordFile(archive.resolve(feeder.publicKey().toHex()), NOON)) {
            file.append(
                    SignedRecord.INFO,
                    new ReceiverInfo(
                                    feeder.publicKey(),
                                    NOON,
                                    new Place(500_000_000, 80_000_000, 0, 0),
                                    1,
                                    "test",
                                    List.of())
                            .sign(feeder));
            for (long second = from; second < to; second++) {
                List<Reception> heard = sky.subMap(second * SECOND, (second + 1) * SECOND).entrySet().stream()
                        .map(each -> Transmissions.heard(each.getValue(), each.getKey() * 12_000))
                        .toList();
                VerifiedBatch batch =
                        Batches.seal(chain, NOON + (second + 1) * SECOND + clockErrorMillis, kept.apply(heard, second));
                file.append(SignedRecord.BATCH, batch.signed());
                if (second % 50 == 0 || second == to - 1) {
                    file.append(SignedRecord.RECEIPT, Batches.receipt(batch, batch.wallMillis() + lateMillis));
                }
            }
        }
    }

    private String verify(int exit, String... flags) {
        printed.reset();
        assertEquals(
                exit,
                Main.run(
                        Stream.of(List.of("verify", archive.toString()), accepted, List.of(flags))
                                .flatMap(List::stream)
                                .toArray(String[]::new),
                        InputStream.nullInputStream(),
                        new PrintStream(printed),
                        errors::add),
                errors.toString());
        return printed.toString(UTF_8);
    }

    private Document map() throws Exception {
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(verify(0, "--kml").getBytes(UTF_8)));
    }

    @Test
    void theNearFlightsComeInOrderAndThenThoseWithoutAPosition() throws IOException {
        overfly(LOW, 150, 0.1, 600, 7000);
        overfly(LOW, 1100, -2, 2000, 500);
        overfly(0x3C6444, 200, 20, 35_000, 500);
        LongStream.range(0, 9)
                .forEach(n -> sky.put(
                        20_300 + n * SECOND,
                        n % 2 == 0 ? Transmissions.allCall(0x3E1234, 0) : Transmissions.altitudeReply(0x3E1234, 900)));
        store("anna", 0, 280, 0, 0);
        store("=bert", 140, 1300, 0, 5 * MINUTE);
        assertEquals(
                List.of(
                        "3d2a51,D-EABC,,2026-12-01T12:00:30Z,2026-12-01T12:04:21Z,\"anna; =bert\",33,600,2026-12-01T12:02:30Z,102,600,1100,0",
                        "3d2a51,D-EABC,,2026-12-01T12:16:20Z,2026-12-01T12:20:20Z,'=bert,479,2000,2026-12-01T12:18:19Z,2000,2000,2500,300",
                        "3e1234,,,2026-12-01T12:00:20Z,2026-12-01T12:00:28Z,anna,0,900,,,,,0"),
                verify(0, "--flights", "--csv", "--near", "50.05, 8.10")
                        .lines()
                        .skip(1)
                        .toList());
        String list = verify(
                0, "--flights", "--near", "50°3'N 8°6'E", "--from", "2026-12-01 12:00", "--to", "2026-12-01 12:20");
        assertTrue(
                list.contains("It reached the sink 5 min late.")
                        && list.contains("anna was not listening")
                        && list.contains("2026-12-01 12:04:40 to 2026-12-01 12:20:00"),
                list);
        assertTrue(list.lines().allMatch(line -> line.length() <= 80), list);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -300, 700, 6000})
    void twoFeedersWithDifferentClocksMakeOneTrackThatNeverStepsBack(long clockError) throws Exception {
        overfly(LOW, 150, 0.1, 600, 500);
        store("anna", 0, 160, 0, 0);
        store("<b>ert", 100, 300, clockError, 0);
        Document map = map();
        NodeList lines = map.getElementsByTagName("coordinates");
        List<Double> eastings = Stream.of(lines.item(0).getTextContent().split(" "))
                .map(point -> Double.valueOf(point.split(",", -1)[0]))
                .toList();
        assertEquals(1, lines.getLength());
        assertEquals(eastings.stream().sorted().distinct().toList(), eastings);
        assertTrue(eastings.size() > 200);
        assertTrue(
                map.getElementsByTagName("description").item(0).getTextContent().contains("anna, &lt;b&gt;ert"));
    }

    @Test
    void aThinnedFeedGivesTheSameFlightsAndNearlyTheSameNearestPoints() throws IOException {
        overfly(LOW, 150, 0.1, 600, 500);
        overfly(0x3C6444, 200, 3, 5000, 500);
        store("whole", 0, 330, 0, 0);
        Chooser chooser = new Chooser();
        store("thinned", 0, 330, 0, 0, (heard, second) -> thinned(heard, chooser, 24, second));

        List<String[]> whole = flightsNearTheHouse("whole");
        List<String[]> thinned = flightsNearTheHouse("thinned");

        assertEquals(
                List.of("3d2a51 D-EABC 600", "3c6444 DLH4AB 5000"),
                thinned.stream()
                        .map(row -> row[0] + " " + row[1] + " " + row[10])
                        .toList());
        for (int i = 0; i < whole.size(); i++) {
            assertTrue(
                    Integer.parseInt(thinned.get(i)[6]) < Integer.parseInt(whole.get(i)[6]) / 3,
                    "most positions were dropped");
            assertEquals(
                    Double.parseDouble(whole.get(i)[9]),
                    Double.parseDouble(thinned.get(i)[9]),
                    10,
                    "the distance in metres");
        }
    }

    private List<String[]> flightsNearTheHouse(String feeder) {
        return verify(0, "--flights", "--csv", "--near", "50.05, 8.10", "--feeder", feeder)
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
    }

    @Test
    void noLineCrossesAHoleOfMinutes() throws Exception {
        overfly(LOW, 150, 0.1, 600, 500);
        sky.subMap(80 * SECOND, 220 * SECOND).clear();
        store("anna", 0, 300, 0, 0);
        assertEquals(2, map().getElementsByTagName("LineString").getLength());
        assertTrue(verify(0, "--near", "50.05 8.1", "--within", "3 km").startsWith("No flight was seen within 3.0 km"));
    }

    @Test
    void anEmptyListSaysWhetherAnybodyWasListening() throws IOException {
        store("anna", 0, 60, 0, 0);
        assertTrue(verify(0, "--flights").contains("anna was listening from"));
        assertTrue(verify(1, "--flights", "--from", "2026-12-02", "--to", "2026-12-03")
                .contains("proves nothing"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"50,05,8 | 1 km", "50.05 | 1 km", "50.05, 8.1 | 5"})
    void anUnclearPlaceOrDistanceIsRefused(String place, String distance) {
        verify(64, "--flights", "--near", place, "--within", distance);
        assertTrue(errors.get(0).contains("such as"));
    }
}

package tally.feeder.beast;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BeastTest {
    private static final String FRAME = "1a32 0000000000ff 07 5d4840d6f8740f ";
    private static final String HEARD = "2 ff 7 5d4840d6f8740f";

    private static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    @Test
    void doubledEscapesAreUndone() {
        assertEquals(
                List.of("1 1a1a00000001 26 1a33"), Transcript.of(hex("1a31 1a1a1a1a00000001 1a1a 1a1a33")).receptions);
    }

    @Test
    void aTornFrameCostsOnlyItself() {
        assertEquals(
                List.of("TORN_FRAMES", "BEAST " + HEARD, "TORN_FRAMES"),
                Transcript.of(hex("1a33 0102" + FRAME + "1a32 01")).all);
    }

    @ParameterizedTest
    @CsvSource({
        "1a31 000000000000 00 0000, HEARTBEATS",
        "1a32 000000000000 00 00000000000000, HEARTBEATS",
        "1a31 ff004d4c4154 01 1234, MLAT_RESULTS",
        "1a31 ff004d4c4155 01 1234, CONVERTED_UAT",
        "1a31 ff004d4c4160 01 1234, NO_FORWARD",
        "1a31 ff004d4c415e 01 1234, OTHER_SYNTHETIC",
        "1a31 ffffffffffff 01 1234, OTHER_SYNTHETIC",
        "1a50 010203, OTHER_FRAMES",
        "1a48 2410 1a1a33 0102030405060708090a0b0c0d0e, OTHER_FRAMES",
        "1ae8 1a33010203041a1a, OTHER_FRAMES",
        "1aeb 2a313233343b0a2a313233343b0a, OTHER_FRAMES",
        "1ae3 1a1a33000000000001, id 1a33000000000001",
    })
    void whatIsNoReceptionIsNamedAndTheNextFrameSurvives(String frame, String expected) {
        assertEquals(List.of(expected, "BEAST " + HEARD), Transcript.of(hex(frame + FRAME)).all);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff004d4c4153", "ff004d4c415f", "ff004d4c4161", "fffffffffffe", "000000000000"})
    void countersBesideTheSyntheticOnesAreReal(String counter) {
        assertEquals(
                1, Transcript.of(hex("1a31" + counter + "01 1234")).receptions.size());
    }

    @ParameterizedTest
    @CsvSource({
        "01 00 00, RADARCAPE_12MHZ",
        "11 00 9f, GPS",
        "35 00 ff, GPS",
        "11 00 20, GPS",
        "11 00 a0, GPS_WITHOUT_FIX",
        "11 00 83, GPS_WITHOUT_FIX"
    })
    void aStatusFrameTellsTheKindOfTime(String status, String expected) {
        assertEquals(
                List.of("STATUS_FRAMES", expected),
                Transcript.of(hex("1a34 000000000001 00" + status + "00".repeat(11))).all);
    }

    @Test
    void afterMuchRubbishThreeFramesInARowAreNeededAndNoneOfThemIsLost() {
        String rubbish = "55".repeat(100);

        assertEquals(List.of(), Transcript.of(hex(rubbish + FRAME + FRAME + rubbish)).receptions);
        assertEquals(List.of(HEARD, HEARD, HEARD), Transcript.of(hex(rubbish + FRAME.repeat(3))).receptions);
    }

    @ParameterizedTest
    @ValueSource(strings = {"00", "1a1a", "00ff07"})
    void aFrameThatAnythingButAnotherFollowsIsTornAndTheRestIsCounted(String stray) {
        Transcript transcript = Transcript.of(hex(FRAME + FRAME + stray + FRAME));

        assertEquals(List.of("BEAST " + HEARD, "TORN_FRAMES", "BEAST " + HEARD), transcript.all);
        assertEquals(stray.length() / 2, transcript.stray);
    }

    @Test
    void aFrameThatEndsAReadWaitsForTheNextByteOrTheSeal() {
        Transcript transcript = new Transcript();
        StreamDecoder decoder = new StreamDecoder(transcript, true);
        decoder.decode(hex(FRAME), 0, 16);
        assertEquals(List.of(), transcript.all);

        decoder.flush();
        assertEquals(List.of(HEARD), transcript.receptions);
    }

    @ParameterizedTest
    @CsvSource({"00, HULC_12MHZ", "80, GPS_WITHOUT_FIX", "c0, GPS_WITHOUT_FIX", "e0, GPS"})
    void oneStatusOfAHulcIsBelievedEvenOnASerialPort(String flags, String expected) {
        byte[] stream = hex("1a48 0118 01020304" + flags + "00".repeat(19));

        assertEquals(List.of("STATUS_FRAMES", expected), Transcript.of(stream, false, () -> 5).all);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"MSG,3,1|SBS", "'\r\nSTA,,1'|SBS", "{\"now\" : 1|JSON", "HTTP/1.1 400|HTTP", "RTL0|RTL_TCP"})
    void aForeignStreamIsNamedAndNothingIsTakenFromIt(String opening, ForeignStream expected) {
        Transcript transcript = new Transcript();
        StreamDecoder decoder = new StreamDecoder(transcript, true);
        for (byte next : (opening + new String(hex(FRAME.repeat(5)), ISO_8859_1)).getBytes(ISO_8859_1)) {
            decoder.decode(new byte[] {next}, 0, 1);
        }

        assertEquals(expected, decoder.foreign());
        assertEquals(List.of(), transcript.receptions);
    }
}

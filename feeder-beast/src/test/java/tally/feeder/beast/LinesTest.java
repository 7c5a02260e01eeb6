package tally.feeder.beast;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinesTest {
    private static final String DOWNLINK = "-" + "0a".repeat(18) + ";";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "*5D4840D6F8740F;|AVR 2 0 0 5d4840d6f8740f",
                ":1234;|AVR 1 0 0 1234",
                "@0123456789AB8d4840d6202cc371c32ce0576098;|AVR 3 123456789ab 0 8d4840d6202cc371c32ce0576098",
                "%0000000000FF1234;|AVR 1 ff 0 1234",
                "<0000000000FFC81234;|AVR 1 ff 200 1234",
                "@0000000000FF1234;#00000007;|VENDOR_AVR 1 ff 0 1234",
                "*1234;(995,167,75BCD15)|VENDOR_AVR 1 0 0 1234",
                "#MDS*1234;(0,-75,12,000100000000ABCD)|VENDOR_AVR 1 abcd 0 1234",
                "*1234;0000ABCD;0A;1F00;|VENDOR_AVR 1 abcd 0 1234",
                "*1234;ss=0412;|VENDOR_AVR 1 0 0 1234",
                "*0000;|HEARTBEATS",
                "*00000000000000;|HEARTBEATS",
                "<FF004D4C4155001234;|CONVERTED_UAT",
                "*12345;|BAD_LINES",
                "*123456;|BAD_LINES",
                "*1234|BAD_LINES",
                "*;|BAD_LINES",
                "*12g4;|BAD_LINES",
                "*1234;*1234;|BAD_LINES",
                "@1234;|BAD_LINES",
                "!fecfix=1;program=dump978-fa;|STATUS_FRAMES",
            })
    void eachFormReadsTheSameWithAnyLineEnd(String line, String expected) {
        for (String end : List.of("\n", "\r\n", "\n\r", "\r")) {
            assertEquals(List.of(expected, expected), Transcript.of(line + end + line + end).all);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', ffffffffffffffff 0",
        "rs=3;, ffffffffffffffff 0",
        "rssi=-6.0;t=1.5;, 16e360 128",
        "t=1798761600.123;later=t=9;rssi=0.1, 63f6d2360078 255",
        "rt=55;rssi=-inf;, ffffffffffffffff 0",
    })
    void uatFieldsGiveTheCounterAndTheSignal(String fields, String expected) {
        assertEquals(
                List.of("D " + expected + " " + "0a".repeat(18)), Transcript.of(DOWNLINK + fields + "\n").receptions);
    }

    @Test
    void damagedUatLinesAreCounted() {
        List<String> lines = List.of(
                DOWNLINK + "t=x;",
                DOWNLINK + "t=-1;",
                DOWNLINK + "t=1x;",
                "+" + "0a".repeat(18) + ";",
                "-" + "0a".repeat(30) + ";");

        assertEquals(Collections.nCopies(5, "BAD_LINES"), Transcript.of(String.join("\n", lines) + "\n").all);
    }

    @Test
    void anOverlongLineIsCountedOnceAndItsTailIsNoLine() {
        assertEquals(
                List.of("OVERLONG_LINES", "AVR 1 0 0 5678"),
                Transcript.of("a".repeat(100_000) + "*1234;\n*5678;\n").all);
    }

    @Test
    void aWrittenUatLineReadsBackAndKeepsItsDate() {
        String line = "+" + "c3".repeat(432) + ";rssi=-20.5;t=1798761601.007;\n";
        Reception heard = new Reception();
        heard.set(
                Reception.UAT_UPLINK,
                1798761601_007000L & Reception.COUNTER_MASK,
                24,
                HexFormat.of().parseHex("c3".repeat(432)),
                0,
                432);

        assertEquals(line, UatLine.write(heard, 1798761605_000L));
        assertEquals(List.of(Transcript.describe(heard)), Transcript.of(line).receptions);
    }
}

package tally.feeder.beast;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageKindTest {
    private static Reception heard(String hex) {
        byte[] data = HexFormat.of().parseHex(hex);
        Reception heard = new Reception();
        heard.set(
                data.length > 14 ? Reception.UAT_DOWNLINK : Reception.modeFormat(data.length),
                1,
                1,
                data,
                0,
                data.length);
        return heard;
    }

    @ParameterizedTest
    @CsvSource({
        "8D4840D6202CC371C32CE0576098, CALLSIGN",
        "8D40621D58C382D690C8AC2863A7, EVEN_POSITION",
        "8D40621D58C386435CC412692AD6, ODD_POSITION",
        "8C4841753A9A153237AEF0F275BE, ODD_POSITION",
        "8D485020994409940838175B284F, VELOCITY",
        "8DABCDEFE12AAA00000000000000, EMERGENCY",
        "8DABCDEFE1012300000000000000, SQUAWK",
        "8DABCDEFE2C20000000000000000, COLLISION_ADVISORY",
        "8000000030C20000000000000000, COLLISION_ADVISORY",
        "A000000030FFFF00000000000000, ALTITUDE",
        "93ABCDEF58C382D690C8AC000000, OTHER",
        "28000AAA000000, EMERGENCY",
        "28000AAB000000, SQUAWK",
        "5D4840D6F8740F, ALL_CALL",
        "5D4840D6F8742C, OTHER",
        "8DABCDEF0058000000000000000A, OTHER",
        "8DABCDEFE2000000000000000000, OTHER",
        "A000000030000000000000000000, ALTITUDE",
        "A000083E202CC371C31DE0AA1CCF, CALLSIGN",
        "A8000AAB202CC371C31DE0000000, CALLSIGN",
        "A8000AAA202CC371C31DE0000000, EMERGENCY",
        "58a66ef135445d525a0c0519119021204800000000000000000000000000000000ff, OTHER",
        "08a66ef135445d525a0c0519119021204800000000000000000002000000000000ff, UAT_POSITION_AND_CALLSIGN",
        "08a66ef135445d525a0c0519119021204800000000000000000000000000000000ff, UAT_POSITION_AND_SQUAWK",
        "08a66ef135445d525a0c0519119021204800000000000000000022000000000000ff, COLLISION_ADVISORY",
        "08a66ef135445d525a0c0519119021204800000000000008000022000000000000ff, UAT_POSITION_AND_CALLSIGN",
        "08a66ef135445d525a0c0519119021204800000000000008000032000000000000ff, COLLISION_ADVISORY",
        "8D4840D6202CC3, OTHER",
        "1234, MODE_AC",
        "00a66ef135445d525a0c0519119021204800, UAT_POSITION",
        "08a66ef135445d525a0c0519119021204800000000000020000000000000000000ff, EMERGENCY",
    })
    void eachMessageIsKnownByItsFields(String hex, MessageKind kind) {
        assertEquals(kind, MessageKind.of(heard(hex)));
    }

    @ParameterizedTest
    @CsvSource({
        "5D4840D6F8740F, 4840d6",
        "A0001838CA380031440000F24177, 3c6dd0",
        "00a66ef135445d525a0c0519119021204800, 1a66ef1"
    })
    void theAddressIsReadInTheClearOrFromTheParity(String hex, String address) {
        assertEquals(address, Integer.toHexString(AircraftAddress.of(heard(hex))));
    }

    @ParameterizedTest
    @CsvSource({
        "8D40621D58C386435CC412692AD6 8D40621D58C382D690C8AC2863A7, 52.2572, 3.9194",
        "00a66ef135445d525a0c0519119021204800, 37.4534, -122.0964"
    })
    void aPairOfAirbornePositionsOrOneUatDownlinkPlacesAnAircraft(String messages, double lat, double lon) {
        Tracker decoder = new Tracker();
        long millis = 0;
        for (String hex : messages.split(" ", -1)) {
            millis += 2000;
            decoder.add(heard(hex), millis, new Coordinates(lat + 1, lon));
        }

        assertEquals(0, decoder.positions().get(0).kmTo(new Coordinates(lat, lon)), 0.05);
    }

    @ParameterizedTest
    @CsvSource({
        "8D40621D58C382D690C8AC2863A7, 38000, ''",
        "2000171806A983, 36000, ''",
        "200010A8000000, 4300, ''",
        "8D4840D6202CC371C32CE0576098, , KLM1023",
        "A000083E202CC371C31DE0AA1CCF, 12550, KLM1017",
        "28000AAB000000, , ''",
        "00a66ef135445d525a0c0519119021204800, 1000, ''"
    })
    void theAltitudeAndTheCallsignAreRead(String hex, Integer feet, String callsign) {
        assertEquals(feet == null ? MessageFields.NO_ALTITUDE : feet, MessageFields.altitudeFeet(heard(hex)));
        assertEquals(callsign, MessageFields.callsign(heard(hex)));
    }
}

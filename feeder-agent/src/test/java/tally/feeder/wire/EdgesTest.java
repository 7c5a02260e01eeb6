package tally.feeder.wire;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.archive.Batches;
import tally.feeder.beast.Reception;

class EdgesTest {
    private final Identity identity = new Identity(new byte[32]);

    @Test
    void aBatchTakesUplinksUntilItIsFullAndGivesThemBack() throws ProtocolException {
        BatchWriter writer = new BatchWriter(identity, 1);
        Reception uplink = Batches.heard('U', 5, 6, new byte[432]);
        while (writer.fits(uplink)) {
            writer.add(uplink);
        }
        int count = writer.count();

        assertEquals(Observations.MAX_BATCH_BYTES / 442, count);
        assertEquals(count, Batches.seal(writer, 0, List.of()).count());
    }

    @Test
    void bothHashesAgreeAtAnyOffsetAndLength() {
        Random random = new Random(1);
        byte[] bytes = new byte[70_000];
        random.nextBytes(bytes);
        for (int i = 0; i < 300; i++) {
            ByteBuffer part = ByteBuffer.wrap(bytes, random.nextInt(100), i < 200 ? i : random.nextInt(65_536));
            byte[] fast = new byte[32];
            byte[] plain = new byte[32];
            Blake2s.hash(part, fast);
            Blake2s.hashInJava(part, plain);
            assertArrayEquals(plain, fast);
        }
    }

    @Test
    void aKeyFileGivesTheSameIdentityBack() {
        assertEquals(
                identity.publicKey(), Identity.fromKeyFile(identity.toKeyFile()).publicKey());
    }

    @ParameterizedTest
    @CsvSource({"1, 1, true", "0, 3, true", "2, 3, false", "0, 0, false"})
    void onlyVersionOneIsAgreedTo(int lowest, int highest, boolean agreed) {
        assertEquals(agreed, new WireRecord.Hello(lowest, highest, WireRecord.Hello.FEEDER).offersOurVersion());
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1:1, true", "[::1]:1, true", "pi4.lan:1, false"})
    void anAddressIsToldFromAName(String text, boolean literal) {
        assertEquals(literal, Endpoint.parse(text).isLiteral());
    }

    @Test
    void aRelayWithoutAHostOrAUsableKeyIsRefused() {
        for (String text : List.of(":1=" + identity.publicKey(), "a:1=", "a:1=" + "A".repeat(43) + "=")) {
            assertThrows(IllegalArgumentException.class, () -> RelayAddress.parse(text), text);
        }
    }

    @Test
    void eachClockHasItsName() {
        assertEquals("dump1090", ClockClass.labelOf(ClockClass.DUMP1090.number()));
        assertEquals("other (9)", ClockClass.labelOf(9));
    }
}

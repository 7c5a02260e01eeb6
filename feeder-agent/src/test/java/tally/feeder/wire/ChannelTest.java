package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelTest {
    private final Random random = new Random(1);
    private final Identity feeder = new Identity(noise(32));
    private final Identity relay = new Identity(noise(32));
    private final Channel initiator = Channel.initiate(feeder, relay.publicKey(), noise(32));
    private final Channel responder = Channel.respond(List.of(new Identity(noise(32)), relay), noise(32));

    @Test
    void unknownKindsAppendedFieldsAndUnknownValuesAreNoError() throws ProtocolException {
        List<WireRecord> got =
                afterHandshake("7e0002abcd" + "0200040001ffff" + "090006c800000005ff" + "0a0000" + "05000100");

        assertEquals(
                List.of(
                        new WireRecord.Other(0x7e),
                        new WireRecord.Welcome(1),
                        new WireRecord.Goodbye(200, 5),
                        new WireRecord.Other(10),
                        new WireRecord.Heartbeat()),
                got);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c10000", "050009", "05", "08000101", "07000101"})
    void aCriticalKindOrAShortRecordEndsTheSession(String plaintext) {
        assertThrows(ProtocolException.class, () -> afterHandshake(plaintext));
    }

    @Test
    void anEmptyMessageIsASignOfLife() throws ProtocolException {
        assertEquals(List.of(), afterHandshake(""));
        assertEquals(2, initiator.messagesReceived());
    }

    @Test
    void anUnusableHintIsSkippedAlone() throws ProtocolException {
        RelayAddress good = new RelayAddress(new Endpoint("::1", 1), relay.publicKey());
        RelayAddress forged = new RelayAddress(new Endpoint("a\n<3>b", 1), relay.publicKey());
        byte[] list = Records.write(new WireRecord.RelayList(List.of(forged, good)));

        assertEquals(new WireRecord.RelayList(List.of(good)), Records.read(ByteBuffer.wrap(list)));
    }

    @Test
    void messagesOfAnySizeSurviveAnySplit() throws ProtocolException {
        afterHandshake("");
        responder.send(new WireRecord.Welcome(1));
        for (int length : new int[] {0, 1, 2030, Wire.MAX_BATCH_BYTES, 5, 40_000}) {
            byte[] body = noise(length);
            initiator.send(new WireRecord.Batch(body));
            initiator.send(new WireRecord.Heartbeat());

            List<WireRecord> got = carry(initiator.outgoing(), responder);

            assertEquals(2, got.size());
            assertArrayEquals(body, ((WireRecord.Batch) got.get(0)).signed());
        }
        assertThrows(
                IllegalArgumentException.class,
                () -> initiator.send(new WireRecord.Batch(new byte[Wire.MAX_BATCH_BYTES + 1])));
    }

    @Test
    void aClaimToAnotherKeyIsRefused() {
        byte[] preamble = Handshake.preamble(relay.publicKey());
        byte[] first = new Handshake(new Identity(noise(32)), relay.publicKey(), preamble, noise(32))
                .write(feeder.publicKey().bytes());
        ByteBuffer opening = ByteBuffer.allocate(200)
                .put(preamble)
                .putShort((short) first.length)
                .put(first)
                .flip();

        assertTrue(assertThrows(ProtocolException.class, () -> carry(opening, responder))
                .getMessage()
                .contains("did not prove"));
    }

    @Test
    void noDamagedOpeningIsAcceptedOrThrowsAnythingElse() {
        byte[] opening = Wire.take(initiator.outgoing(), initiator.outgoing().remaining());
        for (int i = 0; i < opening.length; i++) {
            byte[] damaged = Arrays.copyOf(opening, 2000);
            damaged[i] ^= (byte) (1 + random.nextInt(255));
            assertThrows(
                    ProtocolException.class,
                    () -> carry(ByteBuffer.wrap(damaged), Channel.respond(List.of(relay), noise(32))));
        }
    }

    @Test
    void noBytesMakeTheRecordParserThrowAnythingElseOrStandStill() {
        int parsed = 0;
        for (int round = 0; round < 50_000; round++) {
            byte[] message = noise(3 + random.nextInt(300));
            ByteBuffer bytes = ByteBuffer.wrap(message)
                    .put(0, (byte) random.nextInt(12))
                    .putShort(1, (short) random.nextInt(message.length));
            for (int i = 3; i < message.length; i++) {
                message[i] &= (byte) (round % 2 == 0 ? 3 : 0xFF);
            }
            try {
                while (bytes.hasRemaining()) {
                    int before = bytes.position();
                    Records.read(bytes);
                    assertTrue(bytes.position() >= before + 3);
                    parsed++;
                }
            } catch (ProtocolException refused) {
                assertNotNull(refused.getMessage());
            }
        }
        assertTrue(parsed > 20_000, "most of the input must get past the first check");
    }

    @Test
    void wellSignedNonsenseIsRefusedOrReadAndThrowsNothingElse() {
        int refused = 0;
        for (int round = 0; round < 1000; round++) {
            byte[] body = noise(33 + random.nextInt(200));
            ByteBuffer.wrap(body).put((byte) 1).put(feeder.publicKey().bytes());
            assertThrows(ProtocolException.class, () -> new VerifiedBatch(signed(Wire.BATCH_DOMAIN, body)));
            try {
                assertEquals(
                        feeder.publicKey(),
                        ReceiverInfo.verify(signed(Wire.INFO_DOMAIN, body)).key());
            } catch (ProtocolException e) {
                refused++;
            }
        }
        assertTrue(refused > 900);
    }

    @Test
    void aStrangerMayNotSendALongMessageBeforeItsWelcome() throws ProtocolException {
        afterHandshake("");
        initiator.send(new WireRecord.Batch(new byte[3000]));

        assertThrows(ProtocolException.class, () -> carry(initiator.outgoing(), responder));
    }

    private byte[] signed(String domain, byte[] body) {
        byte[] message = ByteBuffer.allocate(domain.length() + body.length)
                .put(domain.getBytes(US_ASCII))
                .put(body)
                .array();
        byte[] signature = new byte[64];
        feeder.sign(message, message.length, signature);
        return ByteBuffer.allocate(body.length + 64).put(body).put(signature).array();
    }

    private List<WireRecord> afterHandshake(String plaintext) throws ProtocolException {
        carry(initiator.outgoing(), responder);
        responder.sendPlaintext(HexFormat.of().parseHex(plaintext));
        return carry(responder.outgoing(), initiator);
    }

    private List<WireRecord> carry(ByteBuffer from, Channel to) throws ProtocolException {
        List<WireRecord> records = new ArrayList<>();
        while (from.hasRemaining()) {
            int most = Math.min(from.remaining(), to.incoming().remaining());
            to.incoming().put(Wire.take(from, 1 + random.nextInt(most)));
            for (WireRecord record = to.receive(); record != null; record = to.receive()) {
                records.add(record);
            }
        }
        return records;
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}

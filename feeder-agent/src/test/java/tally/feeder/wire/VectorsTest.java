package tally.feeder.wire;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.southernstorm.noise.protocol.DHState;
import com.southernstorm.noise.protocol.Noise;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tally.feeder.beast.Reception;

/** Builds every published vector from its description, and compares the whole set at once, so none is left out. */
class VectorsTest {
    private static final long WALL = 1_798_761_600_000L;

    private final Properties vectors = new Properties();
    private final Map<String, String> built = new TreeMap<>();
    private Identity feeder;
    private Identity relay;

    @BeforeEach
    void load() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/wire-v1-vectors.properties")) {
            vectors.load(in);
        }
        feeder = new Identity(input("feeder.seed"));
        relay = new Identity(input("relay.seed"));
    }

    @Test
    void everyLineIsReproduced() throws Exception {
        identity("feeder", feeder);
        identity("relay", relay);
        batches();
        put("info.located", info(new Place(525_163_000, -13_777_000, -12, 0)).sign(feeder));
        put("info.unlocated", info(null).sign(feeder));
        records().forEach((name, record) -> put(name, Records.write(record)));
        session();

        assertEquals(new TreeMap<>(vectors), built);
    }

    @Test
    void recordsAndInfosReadBack() throws ProtocolException {
        for (Map.Entry<String, WireRecord> record : records().entrySet()) {
            assertEquals(record.getValue(), Records.read(ByteBuffer.wrap(bytes(record.getKey()))));
        }
        assertEquals(info(new Place(525_163_000, -13_777_000, -12, 0)), ReceiverInfo.verify(bytes("info.located")));
        assertEquals(info(null), ReceiverInfo.verify(bytes("info.unlocated")));
    }

    @Test
    void batchesReadBack() throws ProtocolException {
        VerifiedBatch first = new VerifiedBatch(bytes("batch0"));
        VerifiedBatch second = new VerifiedBatch(bytes("batch1"));
        BatchWriter again = new BatchWriter(feeder, first.boot());
        first.forEach(again::add);

        assertEquals(ByteBuffer.wrap(bytes("batch0")), again.seal(0, first.wallMillis(), 0));
        assertTrue(first.startsChain());
        assertTrue(second.follows(first.hash()));
        assertFalse(second.startsChain());
        assertEquals(1L, second.sequence());
        assertEquals(2L, second.epoch());
        assertEquals(3L, second.dropped());
        assertEquals(0L, second.count());
    }

    @Test
    void noChangedBitOrLostByteVerifies() {
        byte[] batch = bytes("batch0");
        for (int i = 0; i < batch.length; i++) {
            byte[] changed = batch.clone();
            changed[i] ^= (byte) (1 << i % 8);
            byte[] cut = Arrays.copyOf(batch, i);
            assertThrows(ProtocolException.class, () -> new VerifiedBatch(changed));
            assertThrows(ProtocolException.class, () -> new VerifiedBatch(cut));
        }
        assertThrows(ProtocolException.class, () -> new VerifiedBatch(bytes("info.located")));
        assertThrows(ProtocolException.class, () -> ReceiverInfo.verify(batch));
    }

    private void identity(String name, Identity identity) throws NoSuchAlgorithmException {
        DHState pair = Noise.createDH("25519");
        identity.loadNoiseKey(pair);
        byte[] secret = new byte[32];
        pair.getPrivateKey(secret, 0);
        put(name + ".public", identity.publicKey().bytes());
        put(name + ".noise.private", secret);
        put(name + ".noise.public", identity.publicKey().noiseKey().orElseThrow());
    }

    private void batches() {
        BatchWriter writer = new BatchWriter(feeder, 0xf102030405060708L);
        add(writer, '3', 0x0123456789abL, 200, "8d4840d6202cc371c32ce0576098");
        add(writer, '2', 0x0123456789ffL, 0x1a, "5d4840d6f8740f");
        add(writer, '1', 0xffffffffffffL, 0, "1234");
        add(writer, 'D', 0x63f6d2360078L, 128, "000102030405060708090a0b0c0d0e0f1011");
        for (int i = 0; i < 2; i++) {
            ByteBuffer sealed = writer.seal(2 * i, WALL + 1000 * i, 3 * i);
            byte[] batch = Wire.take(sealed, sealed.remaining());
            put("batch" + i, batch);
            put("batch" + i + ".hash", Blake2s.of(batch));
        }
    }

    private static void add(BatchWriter writer, char format, long counter, int signal, String data) {
        Reception heard = new Reception();
        heard.set((byte) format, counter, signal, HexFormat.of().parseHex(data), 0, data.length() / 2);
        writer.add(heard);
    }

    private ReceiverInfo info(Place place) {
        return new ReceiverInfo(feeder.publicKey(), WALL, place, 1, "tally-feeder 1.0.0", List.of(relay.publicKey()));
    }

    private Map<String, WireRecord> records() {
        List<RelayAddress> hints = List.of(new RelayAddress(new Endpoint("relay.example", 10900), relay.publicKey()));
        return Map.of(
                "record.hello", new WireRecord.Hello(1, 1, 1),
                "record.welcome", new WireRecord.Welcome(1),
                "record.heartbeat", new WireRecord.Heartbeat(),
                "record.goodbye", new WireRecord.Goodbye(2, 600),
                "record.rate-limit", new WireRecord.RateLimit(260_800, 194_239),
                "record.redirect", new WireRecord.Redirect(30, hints),
                "record.relay-list", new WireRecord.RelayList(hints));
    }

    private void session() throws ProtocolException {
        Channel initiator = Channel.initiate(feeder, relay.publicKey(), input("session.feeder.ephemeral"));
        Channel responder = Channel.respond(List.of(relay), input("session.relay.ephemeral"));
        byte[] preamble = Wire.take(initiator.outgoing(), 16);
        put("session.preamble", preamble);
        responder.incoming().put(preamble);
        assertNull(pass("session.1.handshake", initiator, responder));
        assertNull(pass("session.2.handshake", responder, initiator));
        initiator.send(new WireRecord.Hello(1, 1, 1));
        assertEquals(new WireRecord.Hello(1, 1, 1), pass("session.3.hello", initiator, responder));
        responder.send(new WireRecord.Welcome(1));
        assertEquals(new WireRecord.Welcome(1), pass("session.4.welcome", responder, initiator));
        initiator.sendBatch(bytes("batch0").length, body -> body.put(bytes("batch0")));
        assertArrayEquals(
                bytes("batch0"), ((WireRecord.Batch) pass("session.5.batch0", initiator, responder)).signed());
        assertEquals(feeder.publicKey(), responder.peer());
    }

    private WireRecord pass(String name, Channel from, Channel to) throws ProtocolException {
        assertNull(to.receive());
        byte[] message = Wire.take(from.outgoing(), from.outgoing().remaining());
        put(name, message);
        to.incoming().put(message);
        return to.receive();
    }

    /** A line that is given, not computed. */
    private byte[] input(String name) {
        put(name, bytes(name));
        return bytes(name);
    }

    private byte[] bytes(String name) {
        return HexFormat.of().parseHex(vectors.getProperty(name));
    }

    private void put(String name, byte[] value) {
        built.put(name, HexFormat.of().formatHex(value));
    }
}

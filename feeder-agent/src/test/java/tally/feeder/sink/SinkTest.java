package tally.feeder.sink;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.Reception;
import tally.feeder.host.HurriedHost;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;
import tally.feeder.host.Loopback;
import tally.feeder.limit.TokenBucket;
import tally.feeder.net.Connection;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Identity;
import tally.feeder.wire.WireRecord;

/** The sink on real loopback sockets. */
class SinkTest {
    private final HurriedHost host = new HurriedHost();
    private final Identity current = new Identity(host.random(32));
    private final Identity old = new Identity(host.random(32));
    private final Identity feeder = new Identity(host.random(32));
    private final Listener port = Loopback.listen(host);
    private final Listener beastPort = Loopback.listen(host);
    private final Listener uatPort = Loopback.listen(host);
    private final Outputs outputs = new Outputs(host, beastPort, uatPort);
    private final SinkSettings settings = Sinks.settings("accept = " + feeder.publicKey());
    private final Sink sink = new Sink(host, port, List.of(current, old), settings, outputs);
    private final List<Link> links = new ArrayList<>();
    private final BatchWriter writer = new BatchWriter(feeder, 7);

    SinkTest() throws IOException {}

    @AfterEach
    void close() {
        links.forEach(Link::close);
        sink.close(host.now());
        List.of(port, beastPort, uatPort).forEach(Listener::close);
    }

    @Test
    void aBatchComesOutOnceUnderItsFeedersIdWhicheverKeyWasDialled() throws Exception {
        Link beast = dial(beastPort);
        Link uat = dial(uatPort);
        add('1', 2);
        add('D', 18);
        add('3', 2);
        add('Z', 14);
        WireRecord batch = seal(writer);
        new Client(feeder, old).send(batch).sync();
        new Client(feeder, current).send(batch).sync();

        String id = HexFormat.of().toHexDigits(feeder.publicKey().prefix()).replaceAll("\\G((?:..)*?)1a", "$11a1a");
        assertEquals("1ae3" + id + "1a310000000f4240ff0000", HexFormat.of().formatHex(drain(beast)));
        assertEquals("-" + "00".repeat(18) + ";rssi=0.0;t=1.000;\n", new String(drain(uat), US_ASCII));
    }

    @Test
    void aGapIsReportedAndTheChainGoesOn() throws Exception {
        Client client = new Client(feeder, current).send(seal(writer));
        seal(writer);
        seal(writer);
        client.send(seal(writer)).send(seal(writer)).sync();

        assertEquals(
                List.of(3L, 2L), List.of(sink.chains().batches(), sink.chains().missing()));
        assertTrue(host.log.toString().contains("a gap of 2 batches before sequence 3"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bad signature", "another key", "does not follow", "two different"})
    void whatDoesNotVerifyEndsTheSession(String fault) throws Exception {
        Client client = new Client(feeder, current).send(seal(writer));
        BatchWriter rival = new BatchWriter(fault.equals("another key") ? old : feeder, 7);
        if (fault.equals("does not follow")) {
            rival.seal(9, 9, 9);
        }
        ByteBuffer sealed = rival.seal(1, 1, 1);
        byte[] bytes = Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit());
        bytes[60] ^= (byte) (fault.equals("bad signature") ? 1 : 0);

        assertEquals(
                WireRecord.Goodbye.PROTOCOL,
                client.send(new WireRecord.Batch(bytes)).goodbye());
        assertEquals(1, sink.chains().batches());
        assertTrue(host.log.toString().contains(fault), host.log.toString());
    }

    @Test
    void anUnlistedKeyIsToldSo() throws Exception {
        assertEquals(WireRecord.Goodbye.REFUSED, new Client(old, current).goodbye());
    }

    @Test
    void oneKeyHoldsThreeSessionsAtMostAndIdleConnectionsKeepNobodyOut() throws Exception {
        for (int i = 0; i < Sink.MAX_OPENING + 5; i++) {
            dial(port);
        }
        Client first = new Client(feeder, current);
        for (int i = 0; i < Sink.MAX_PER_KEY; i++) {
            new Client(feeder, current).send(seal(writer)).sync();
        }

        assertEquals(WireRecord.Goodbye.FULL, first.goodbye());
        assertThrows(IOException.class, () -> links.get(0).read(ByteBuffer.allocate(1)));
    }

    @Test
    void aReaderThatDoesNotReadIsDroppedAndCostsAnotherNothing() throws Exception {
        dial(beastPort);
        Link eager = dial(beastPort);
        Client client = new Client(feeder, current);
        long read = 0;
        while (!host.log.toString().contains("fell 1 MiB behind")) {
            assertTrue(sink.chains().batches() < 1000);
            IntStream.range(0, 2500).forEach(i -> add('3', 14));
            client.send(seal(writer)).sync();
            read += drain(eager).length;
        }

        assertEquals(23.0 * sink.chains().receptions(), read, 0.01 * read);
    }

    private void add(char format, int length) {
        Reception heard = new Reception();
        heard.set((byte) format, 1_000_000, 255, new byte[length], 0, length);
        writer.add(heard);
    }

    private static WireRecord seal(BatchWriter from) {
        ByteBuffer sealed = from.seal(0, 1000, 0);
        return new WireRecord.Batch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit()));
    }

    private void until(Callable<Boolean> condition) {
        host.runUntil(
                () -> {
                    try {
                        return condition.call();
                    } catch (Exception e) {
                        throw new AssertionError(host.log.toString(), e);
                    }
                },
                () -> Math.min(outputs.poll(host.now()), sink.poll(host.now())));
    }

    private Link dial(Listener listener) throws IOException {
        Link link = host.connect((InetSocketAddress) listener.address(), Link.Purpose.RELAY);
        links.add(link);
        int[] turns = {0};
        until(() -> link.isConnected() && turns[0]++ > 0);
        return link;
    }

    private static byte[] drain(Link link) throws IOException {
        ByteBuffer all = ByteBuffer.allocate(1 << 20);
        link.read(all);
        return Arrays.copyOf(all.array(), all.position());
    }

    private final class Client {
        private final Connection connection;
        private final List<WireRecord> heard = new ArrayList<>();

        Client(Identity identity, Identity responder) throws IOException {
            Channel channel = Channel.initiate(identity, responder.publicKey(), host.random(32));
            connection = new Connection(dial(port), channel, new TokenBucket(1 << 20, 1 << 20, 0), host.now());
            until(() -> turn() && connection.isHandshaken());
            send(new WireRecord.Hello(1, 9, 1));
            until(() -> turn() && !heard.isEmpty());
        }

        Client send(WireRecord record) {
            connection.send(record, host.now());
            until(() -> connection.flush(host.now()));
            return this;
        }

        /** Lets the sink take all that was sent. */
        void sync() {
            int[] turns = {0};
            until(() -> turns[0]++ > 4);
        }

        int goodbye() {
            until(() -> heard.get(heard.size() - 1) instanceof WireRecord.Goodbye || !turn());
            return ((WireRecord.Goodbye) heard.get(heard.size() - 1)).reason();
        }

        private boolean turn() throws IOException {
            connection.flush(host.now());
            connection.read(host.now());
            for (WireRecord record = connection.next(host.now());
                    record != null;
                    record = connection.next(host.now())) {
                heard.add(record);
            }
            return true;
        }
    }
}

package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Connection;
import tally.feeder.sim.Traffic;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.WireRecord;

/**
 * A sink's process with every limit that strangers can reach pressed at once. It must live, and stay under its unit's
 * cap.
 */
public final class Strangers {
    private static final int KEYS = 1100;
    private static final int CONNECTED = 256;

    private final Rig rig;
    private final RelayAddress sink;
    private final List<Link> links = new ArrayList<>();
    private final Map<Connection, BatchWriter> flooders = new LinkedHashMap<>();

    private Strangers(Rig rig, RelayAddress sink) {
        this.rig = rig;
        this.sink = sink;
    }

    public static void main(String[] arguments) throws IOException {
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            String listen = Loopback.unused();
            Strangers strangers = new Strangers(rig, RelayAddress.parse(rig.sinkAt(listen)));
            List<String> outputs = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                outputs.addAll(List.of("--beast-out", Loopback.unused()));
            }
            Child sink = rig.startSink(listen, outputs.toArray(String[]::new));
            rig.runFor(2 * SECOND);
            sink.mark();
            strangers.press(outputs);
            assertTrue(sink.isAlive(), "the sink lives");
            long peak = Child.peakMebibytes(sink.pid());
            System.out.println("the sink lives, and took " + peak + " MiB at most");
            assertTrue(peak < 256);
        }
    }

    private void press(List<String> outputs) throws IOException {
        for (int key = 0; key < KEYS; key++) {
            Identity identity = new Identity(rig.host.random(32));
            BatchWriter writer = new BatchWriter(identity, key);
            boolean stays = key >= KEYS - CONNECTED;
            for (int session = 0; session < (stays ? 3 : 1); session++) {
                Connection connection = open(identity, true);
                send(
                        connection,
                        new WireRecord.Info(new ReceiverInfo(
                                        identity.publicKey(),
                                        1,
                                        null,
                                        1,
                                        "x".repeat(255),
                                        Collections.nCopies(65, identity.publicKey()))
                                .sign(identity)));
                send(connection, fullBatch(writer));
                if (!stays) {
                    links.remove(links.size() - 1).close();
                } else if (session == 2) {
                    flooders.put(connection, writer);
                }
            }
        }
        for (int i = 0; i < 300; i++) {
            open(new Identity(rig.host.random(32)), false);
        }
        for (int i = 0; i < 32; i++) {
            dial(Endpoint.parse(outputs.get(i % 4 * 2 + 1)));
        }
        for (int round = 0; round < 20; round++) {
            for (Map.Entry<Connection, BatchWriter> flooder : flooders.entrySet()) {
                send(flooder.getKey(), fullBatch(flooder.getValue()));
            }
        }
        rig.runFor(3 * SECOND);
    }

    private WireRecord fullBatch(BatchWriter writer) {
        Reception heard = new Reception();
        byte[] escapes = new byte[14];
        Arrays.fill(escapes, (byte) 0x1a);
        heard.set(Reception.MODE_S_LONG, 0x1a1a1a1a1a1aL, 0x1a, escapes, 0, 14);
        while (writer.fits(heard)) {
            writer.add(heard);
        }
        ByteBuffer sealed = writer.seal(0, rig.host.wallMillis(), 0);
        return new WireRecord.Batch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit()));
    }

    private Link dial(Endpoint endpoint) throws IOException {
        Link link = rig.host.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), Link.Purpose.RELAY);
        while (!link.isConnected()) {
            rig.runFor(1);
        }
        links.add(link);
        return link;
    }

    private Connection open(Identity identity, boolean greet) throws IOException {
        Connection connection = new Connection(
                dial(sink.endpoint()),
                Channel.initiate(identity, sink.key(), rig.host.random(32)),
                new TokenBucket(1 << 20, 1 << 20, 0),
                0);
        connection.flush(0);
        while (!connection.isHandshaken()) {
            connection.read(0);
            connection.next(0);
        }
        if (greet) {
            send(connection, new WireRecord.Hello(1, 1, WireRecord.Hello.FEEDER));
        }
        return connection;
    }

    private void send(Connection connection, WireRecord record) throws IOException {
        connection.send(record, 0);
        while (!connection.flush(0)) {
            rig.runFor(1);
        }
    }
}

package tally.feeder.sink;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.linux.HurriedHost;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.net.Connection;
import tally.feeder.sink.live.OutputSetting;
import tally.feeder.sink.live.Outputs;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.WireRecord;

/** A sink on loopback under a virtual clock, with its outputs, and clients that dial it. */
abstract class SinkFixture {
    @AutoClose
    final HurriedHost host = new HurriedHost();

    final Identity current = new Identity(host.random(32));
    final Identity old = new Identity(host.random(32));
    final Identity feeder = new Identity(host.random(32));
    final Listener port = Loopback.listen(host);
    final Listener beastPort = Loopback.listen(host);
    final Listener uatPort = Loopback.listen(host);
    final Listener ownPort = Loopback.listen(host);
    final Outputs outputs =
            new Outputs(host, endpoint -> List.of(beastPort, uatPort, ownPort).get(endpoint.port() - 1));
    final SinkSettings settings = Sinks.settings("accept = " + feeder.publicKey() + ". Tom's roof\n");
    final List<VerifiedBatch> verified = new ArrayList<>();
    final Sink sink = new Sink(host, port, List.of(current, old), settings, arrival -> {
        verified.add(arrival.batch());
        outputs.serve(arrival);
        outputs.finish();
    });
    final List<Link> links = new ArrayList<>();
    final BatchWriter writer = new BatchWriter(feeder, 7);

    SinkFixture() throws IOException {
        host.stepMillis = 1;
        outputs.apply(List.of(
                new OutputSetting(false, new Endpoint("all", 1), null),
                new OutputSetting(true, new Endpoint("all", 2), null),
                new OutputSetting(false, new Endpoint("one", 3), feeder.publicKey())));
    }

    @AfterEach
    void close() {
        links.forEach(Link::close);
        sink.close(host.now());
        List.of(port, beastPort, uatPort, ownPort).forEach(Listener::close);
    }

    KnownFeederStatus status() {
        return sink.statuses(host.now()).get(0);
    }

    void add(char format, int length) {
        Reception heard = new Reception();
        heard.set((byte) format, 1_000_000, 255, new byte[length], 0, length);
        writer.add(heard);
    }

    static WireRecord seal(BatchWriter from) {
        return new WireRecord.Batch(bytesOf(from.seal(0, 1000, 0)));
    }

    static byte[] bytesOf(ByteBuffer sealed) {
        return Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit());
    }

    void until(Callable<Boolean> condition) {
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

    Link dial(Listener listener) throws IOException {
        Link link = host.connect((InetSocketAddress) listener.address(), Link.Purpose.RELAY);
        links.add(link);
        int[] turns = {0};
        until(() -> link.isConnected() && turns[0]++ > 0);
        return link;
    }

    static byte[] drain(Link link) throws IOException {
        ByteBuffer all = ByteBuffer.allocate(1 << 20);
        link.read(all);
        return Arrays.copyOf(all.array(), all.position());
    }

    final class Client {
        private final Connection connection;
        final List<WireRecord> heard = new ArrayList<>();

        Client(Identity identity, Identity responder) throws Exception {
            this(identity, responder, () -> true);
        }

        Client(Identity identity, Identity responder, Callable<Boolean> beforeHello) throws Exception {
            Channel channel = Channel.initiate(identity, responder.publicKey(), host.random(32));
            connection = new Connection(dial(port), channel, new TokenBucket(1 << 20, 1 << 20, 0), host.now());
            until(() -> turn() && connection.isHandshaken());
            beforeHello.call();
            send(new WireRecord.Hello(1, 9, 1));
            until(() -> turn() && !heard.isEmpty());
        }

        Client send(WireRecord record) {
            connection.send(record, host.now());
            until(() -> connection.flush(host.now()));
            return this;
        }

        /** The sink gets no turn. */
        void sendUnread(WireRecord record) throws IOException {
            connection.send(record, host.now());
            assertTrue(connection.flush(host.now()));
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

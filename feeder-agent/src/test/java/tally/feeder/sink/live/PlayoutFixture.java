package tally.feeder.sink.live;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import tally.feeder.beast.CounterStatus;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.beast.StreamFormat;
import tally.feeder.beast.StreamListener;
import tally.feeder.runtime.linux.HurriedHost;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.sink.KnownFeeder;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.sink.Sinks;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Batches in and a decoder's bytes out, on a virtual clock. */
abstract class PlayoutFixture {
    static final long WALL = 1_798_761_600_000L;

    @AutoClose
    final HurriedHost host = new HurriedHost();

    final List<OutputSetting> settings = new ArrayList<>();
    final Map<Endpoint, Listener> listeners = new HashMap<>();
    final Outputs outputs = new Outputs(host, this::open);
    final Member roof = new Member(1);
    final Member shed = new Member(2);
    final Reader alone = new Reader(roof.identity.publicKey());
    final Reader together = new Reader(null);

    PlayoutFixture() throws IOException {}

    Listener open(Endpoint endpoint) throws IOException {
        if (endpoint.host().equals("taken")) {
            throw new IOException("Address already in use");
        }
        listeners.put(endpoint, Loopback.listen(host));
        return listeners.get(endpoint);
    }

    /** Hears a reception every 100 ms, whose counter is the time of hearing. */
    final class Member {
        final Identity identity;
        final BatchWriter writer;
        final KnownFeeder known;
        long clockError;
        boolean timed = true;
        long gatherMillis = SECOND;
        boolean alsoHearsUat;

        Member(int seed) {
            identity = new Identity(ByteBuffer.allocate(32).putInt(seed).array());
            writer = new BatchWriter(identity, seed);
            known = new KnownFeeder(identity.publicKey(), host, new RateLimitedLog(host));
        }

        void opensSession(long issuedAt, ClockClass clock) {
            ReceiverInfo info = new ReceiverInfo(
                    identity.publicKey(), WALL + issuedAt + clockError, null, clock.number(), "", List.of());
            known.describedAs(info, true);
            outputs.describe(info);
        }

        /** Returns the lag that the sink finds. */
        long sends(long sealedAt) {
            Reception heard = new Reception();
            if (alsoHearsUat) {
                heard.set(
                        Reception.UAT_DOWNLINK,
                        (WALL + sealedAt) * 1000 & Reception.COUNTER_MASK,
                        1,
                        new byte[18],
                        0,
                        18);
                writer.add(heard);
            }
            for (long at = sealedAt - gatherMillis + 100; at <= sealedAt; at += 100) {
                heard.set(Reception.MODE_AC, timed ? (at + HOUR) * 12_000 : 0, 1, new byte[] {1, 2}, 0, 2);
                writer.add(heard);
            }
            ByteBuffer sealed = writer.seal(0, WALL + sealedAt + clockError, 0);
            Arrival arrival = assertDoesNotThrow(() -> known.add(
                    new VerifiedBatch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit())),
                    () -> ""));
            outputs.serve(arrival);
            return arrival.lagMillis();
        }

        KnownFeederStatus status() {
            return known.status(
                    Sinks.settings("accept = " + identity.publicKey() + "\nquiet-limit = 5 min"),
                    true,
                    false,
                    host.now());
        }
    }

    /** A decoder on an output. It notes when each reception was heard, and how long before it came. */
    final class Reader {
        final List<Long> heardAt = new ArrayList<>();
        LongSummaryStatistics delays = new LongSummaryStatistics();
        final Transcript transcript = new Transcript();
        final Link link;

        Reader(PublicKey feeder) throws IOException {
            Endpoint endpoint = new Endpoint("out", 1 + settings.size());
            settings.add(new OutputSetting(false, endpoint, feeder));
            outputs.apply(settings);
            Listener port = listeners.get(endpoint);
            link = host.connect((InetSocketAddress) port.address(), Link.Purpose.SOURCE);
            host.stepMillis = 0;
            host.runUntil(
                    () -> outputs.statuses(Map.of()).stream().allMatch(output -> output.readers() == 1),
                    () -> outputs.poll(host.now()));
            assertTrue(link.isConnected());
        }

        void read() throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
            transcript.decoder.decode(bytes.array(), 0, link.read(bytes));
            transcript.decoder.flush();
        }

        final class Transcript implements StreamListener {
            final StreamDecoder decoder = new StreamDecoder(this, true);
            int gpsFrames;

            @Override
            public void reception(Reception heard, StreamFormat format) {
                heardAt.add(heard.counter() / 12_000 - HOUR);
                delays.accept(host.now() - heardAt.get(heardAt.size() - 1));
            }

            @Override
            public void counterStatus(CounterStatus status) {
                gpsFrames += status == CounterStatus.GPS ? 1 : 0;
            }

            @Override
            public void receiverId(long id) {}

            @Override
            public void leftOut(LeftOut why) {}

            @Override
            public void deviceFrame() {}

            @Override
            public void damage() {}

            @Override
            public void strayBytes(int count) {}
        }
    }

    void runUntil(long time) throws IOException {
        do {
            host.await(Math.min(time, outputs.poll(host.now())));
            outputs.poll(host.now());
            alone.read();
            together.read();
        } while (host.now() < time);
    }

    /** Sends a batch at the end of each gathering, which arrives this late. */
    void feedFor(long millis, long lagMillis) throws IOException {
        for (long end = host.now() + millis; host.now() < end; ) {
            runUntil(host.now() + roof.gatherMillis);
            roof.sends(host.now() - lagMillis);
        }
    }
}

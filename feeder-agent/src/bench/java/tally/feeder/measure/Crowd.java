package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sim.Traffic;
import tally.feeder.wire.Endpoint;

/**
 * An archiving sink's process under many feeders, which run in this one. The arguments are their number and each one's
 * rate.
 */
public final class Crowd {
    private Crowd() {}

    public static void main(String[] arguments) throws IOException, BadSetting {
        int feeders = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100;
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            String listen = Loopback.unused();
            String relay = rig.sinkAt(listen);
            String out = Loopback.unused();
            Child sink = rig.startSink(listen, "--beast-out", out);
            Tap tap = rig.addTap(false);
            rig.runFor(2 * SECOND);
            Counter served = new Counter();
            read(served, rig, Endpoint.parse(out).port());
            for (int i = 0; i < feeders; i++) {
                rig.addFeeder(tap.address, relay);
                rig.runFor(1);
            }
            rig.runUntil(() -> tap.readers() == feeders, MINUTE);
            rig.perSecond = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 2000;
            rig.runFor(30 * SECOND);
            sink.mark();
            rig.runFor(30 * SECOND);
            System.out.println(Child.heading() + "\n" + sink.row("sink"));
            long began = rig.host.now();
            Child status = rig.start(List.of(Child.LAUNCHER, "status", "--state", rig.folder.toString()));
            rig.runUntil(() -> !status.isAlive(), MINUTE);
            assertEquals(0, status.exitValue());
            System.out.println("status took " + (rig.host.now() - began) + " ms");
            rig.perSecond = 0;
            rig.runFor(4 * SECOND);
            assertEquals(feeders * tap.receptions, served.receptions, "receptions served");
            VerifyReport archived = Verifier.verify(rig.archive);
            assertEquals(
                    served.receptions,
                    archived.feeders().stream()
                            .mapToLong(totals -> totals.receptions())
                            .sum(),
                    "receptions archived");
            System.out.println(
                    served.receptions + " receptions of " + feeders + " feeders served and archived, none lost");
        }
    }

    private static void read(Counter served, Rig rig, int port) throws IOException {
        Link link = rig.host.connect(new InetSocketAddress("127.0.0.1", port), Link.Purpose.SOURCE);
        StreamDecoder decoder = new StreamDecoder(served, true);
        ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
        rig.companions.add(now -> {
            try {
                if (link.isConnected()) {
                    link.wakeWhen(true, false);
                    decoder.decode(buffer.array(), 0, link.read(buffer.clear()));
                    decoder.flush();
                }
                return NEVER;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}

package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.daemon.Feeder;
import tally.feeder.host.Link;
import tally.feeder.host.Loopback;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;
import tally.feeder.sim.Traffic;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;

/** The sink's process under many feeders, which run in this one. The arguments are their number and each one's rate. */
public final class Crowd {
    private Crowd() {}

    public static void main(String[] arguments) throws IOException, BadSetting {
        int feeders = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100;
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            Identity identity = new Identity(rig.host.random(32));
            Files.writeString(rig.folder.resolve("key"), identity.toKeyFile());
            String listen = Loopback.unused();
            String out = Loopback.unused();
            Child sink = rig.start(List.of(
                    Child.LAUNCHER,
                    "sink",
                    "--state",
                    rig.folder.toString(),
                    "--listen",
                    listen,
                    "--accept",
                    "any",
                    "--beast-out",
                    out));
            Tap tap = rig.addTap(false);
            rig.runFor(2 * SECOND);
            Counter served = new Counter();
            read(served, rig, Endpoint.parse(out).port());
            String text = "source = " + tap.address + "\nrelay = " + listen + "=" + identity.publicKey();
            FeederSettings settings =
                    FeederSettings.read(SettingsFile.read("crowd", text, Setting.ofFeeder()), "crowd", null);
            for (int i = 0; i < feeders; i++) {
                Feeder feeder = new Feeder(rig.host, settings, new Identity(rig.host.random(32)), "");
                rig.companions.add(feeder);
                rig.runFor(1);
            }
            rig.runUntil(() -> tap.readers() == feeders, MINUTE);
            rig.perSecond = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 2000;
            rig.runFor(30 * SECOND);
            sink.mark();
            rig.runFor(30 * SECOND);
            System.out.println(Child.heading() + "\n" + sink.row("sink"));
            rig.perSecond = 0;
            rig.runFor(4 * SECOND);
            assertEquals(feeders * tap.receptions, served.receptions, "receptions served");
            System.out.println(served.receptions + " receptions of " + feeders + " feeders served, none lost");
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
                }
                return NEVER;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}

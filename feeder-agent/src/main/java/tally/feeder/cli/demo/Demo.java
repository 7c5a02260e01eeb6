package tally.feeder.cli.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.HexFormat;
import java.util.List;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.feed.Feeder;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.GeoidGrid;
import tally.feeder.runtime.linux.Lifetime;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.net.Timers;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.Sink;
import tally.feeder.sink.SinkSetting;
import tally.feeder.sink.SinkSettings;
import tally.feeder.sink.live.Arrival;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

/**
 * The {@code demo} command: a simulated receiver, the real feeder and the real sink on one loop. It takes no relay, no
 * settings file and no stored key, so made-up traffic can reach nobody else.
 */
public final class Demo {
    /** This time lets the last frames cross the loopback before the feeder is stopped. */
    private static final long LAST_FRAMES_MILLIS = 100;

    private final LinuxHost host;
    private final PrintStream out;
    private final SimulatedReceiver receiver;
    private final SimulatedReceiver.Checksum verified = new SimulatedReceiver.Checksum();
    private final Sink sink;
    private final Feeder feeder;

    private Demo(LinuxHost host, PrintStream out) throws IOException, BadSetting {
        this.host = host;
        this.out = out;
        Identity feederKey = KeyFile.fresh();
        Identity sinkKey = KeyFile.fresh();
        SocketAddress anyLoopbackPort = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
        Listener source = host.listen(anyLoopbackPort);
        Listener relay = host.listen(anyLoopbackPort);
        receiver = new SimulatedReceiver(source);
        Entries ofSink = SettingsFile.read("the demo", "accept = " + feederKey.publicKey(), SinkSetting.ALL);
        sink = new Sink(host, relay, List.of(sinkKey), SinkSettings.read(ofSink), this::show);
        String text = "discover = off\nsource = " + addressOf(source) + "\nrelay = " + addressOf(relay) + "="
                + sinkKey.publicKey();
        Entries ofFeeder = SettingsFile.read("the demo", text, FeederSetting.ALL);
        feeder = new Feeder(host, FeederSettings.read(ofFeeder, "the demo", (lat, lon) -> 0), feederKey, "");
    }

    /** Runs for this long, or with NEVER until it is stopped. Returns whether all that was sent was verified. */
    public static boolean run(long millis, PrintStream out) throws IOException, BadSetting {
        try (LinuxHost host = new LinuxHost()) {
            Lifetime.stopOnSignal(host);
            return new Demo(host, out).run(millis);
        }
    }

    private boolean run(long millis) {
        EventLoop loop = new EventLoop(host, receiver, feeder, sink);
        // The time counts from the handshake, which a slow board needs a while for.
        loop.runUntil(() -> host.stopRequested() || feeder.status().isFeeding(), Timers.OPENING_TIMEOUT_MILLIS);
        loop.runUntil(host::stopRequested, millis);
        String status = feeder.status().text(GeoidGrid.INSTALLED);
        EventLoop ending = new EventLoop(host, feeder, sink);
        ending.runFor(LAST_FRAMES_MILLIS);
        feeder.stop(ending);
        SimulatedReceiver.Checksum sent = receiver.sent();
        boolean whole = sent.count > 0 && sent.count == verified.count && sent.sum == verified.sum;
        out.print("\nWhat tally-feeder status would have shown:\n\n" + status + "\n");
        out.println(Format.count(sent.count) + " receptions sent, " + Format.count(verified.count) + " verified"
                + (whole ? ", unchanged and in order." : ": they DIFFER."));
        return whole;
    }

    private void show(Arrival arrival) {
        VerifiedBatch batch = arrival.batch();
        batch.forEach(verified::add);
        out.println("verified batch " + batch.sequence() + ": " + Format.count(batch.count())
                + " receptions, signature and chain good, hash "
                + HexFormat.of().formatHex(batch.hash(), 0, 6));
    }

    private static String addressOf(Listener listener) {
        return "127.0.0.1:" + ((InetSocketAddress) listener.address()).getPort();
    }
}

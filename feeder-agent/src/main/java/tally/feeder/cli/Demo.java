package tally.feeder.cli;

import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.cli.ParseException;
import tally.feeder.daemon.Feeder;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.limit.Timers;
import tally.feeder.loop.EventLoop;
import tally.feeder.loop.Listener;
import tally.feeder.problem.Format;
import tally.feeder.service.KeyFile;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.SinkSettings;
import tally.feeder.sink.Arrival;
import tally.feeder.sink.Sink;
import tally.feeder.status.StatusText;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

/**
 * The {@code demo} command: a simulated receiver, the real feeder and the real sink on one loop. It takes no relay, no
 * settings file and no stored key, so made-up traffic can reach nobody else.
 */
final class Demo {
    /** Lets the last frames cross the loopback before the feeder is stopped. */
    private static final long LAST_FRAMES_MILLIS = 100;

    private final LinuxHost host;
    private final PrintStream out;
    private final SimulatedReceiver receiver;
    private final SimulatedReceiver.Checksum verified = new SimulatedReceiver.Checksum();
    private final Sink sink;
    private final Feeder feeder;

    private Demo(LinuxHost host, PrintStream out) throws IOException, BadSetting, ParseException {
        this.host = host;
        this.out = out;
        Identity feederKey = KeyFile.fresh();
        Identity sinkKey = KeyFile.fresh();
        SocketAddress anyLoopbackPort = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
        Listener source = host.listen(anyLoopbackPort);
        Listener relay = host.listen(anyLoopbackPort);
        receiver = new SimulatedReceiver(source);
        Invocation sinkCall = new Invocation(
                Command.SINK, new String[] {"--accept", feederKey.publicKey().toString()});
        sink = new Sink(host, relay, List.of(sinkKey), SinkSettings.read(sinkCall.flagged()), this::show);
        Invocation call = new Invocation(Command.RUN, new String[] {
            "--source", addressOf(source), "--relay", addressOf(relay) + "=" + sinkKey.publicKey(), "--discover", "off"
        });
        feeder = new Feeder(host, call.configuration().feederSettings(call.flagged()), feederKey, "");
    }

    static int run(Invocation call, PrintStream out) throws IOException, BadSetting, ParseException {
        long millis = NEVER;
        if (call.has(Flag.SECONDS)) {
            if (!call.value(Flag.SECONDS).matches("[1-9]\\d{0,8}")) {
                throw new ParseException("--seconds takes a whole number above 0");
            }
            millis = Long.parseLong(call.value(Flag.SECONDS)) * SECOND;
        }
        try (LinuxHost host = new LinuxHost()) {
            Lifetime.stopOnSignal(host);
            return new Demo(host, out).run(millis);
        }
    }

    private int run(long millis) {
        EventLoop loop = new EventLoop(host, receiver, feeder, sink);
        // The time counts from the handshake, which a slow board needs a while for.
        loop.runUntil(() -> host.stopRequested() || feeder.status().isFeeding(), Timers.OPENING_TIMEOUT_MILLIS);
        loop.runUntil(host::stopRequested, millis);
        String status = StatusText.of(feeder.status());
        EventLoop ending = new EventLoop(host, feeder, sink);
        ending.runFor(LAST_FRAMES_MILLIS);
        feeder.stop(ending);
        SimulatedReceiver.Checksum sent = receiver.sent();
        boolean whole = sent.count > 0 && sent.count == verified.count && sent.sum == verified.sum;
        out.print("\nWhat tally-feeder status would have shown:\n\n" + status + "\n");
        out.println(Format.count(sent.count) + " receptions sent, " + Format.count(verified.count) + " verified"
                + (whole ? ", unchanged and in order." : ": they DIFFER."));
        return whole ? Exit.OK : Exit.FAILED;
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

package tally.feeder.cli;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import tally.feeder.cli.demo.SimulatedReceiver;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.feed.Feeder;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.report.RecordJson;
import tally.feeder.runtime.report.StatusServer;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.Sink;
import tally.feeder.sink.SinkSettings;
import tally.feeder.sink.Sinks;
import tally.feeder.wire.Identity;

/** A decoder and a sink on loopback, and perhaps a feeder, on a thread beside the command under test. */
final class Neighbours implements AutoCloseable {
    final List<String> log = new CopyOnWriteArrayList<>();

    private final LinuxHost host = new LinuxHost((level, line) -> log.add(line));
    private final Identity identity = KeyFile.fresh();
    private final Listener decoderPort = Loopback.listen(host);
    private final Listener sinkPort = Loopback.listen(host);
    private final Thread thread = new Thread(this::run);
    private final Sink sink;
    private final EventLoop loop = new EventLoop(host, new SimulatedReceiver(decoderPort));

    final String source = Loopback.addressOf(decoderPort);
    final String relay = Loopback.addressOf(sinkPort) + "=" + identity.publicKey();
    final AtomicInteger batches = new AtomicInteger();

    /** With a state folder, a feeder runs too, and answers there. */
    Neighbours(boolean admitting, Path feederState) throws IOException, BadSetting {
        SinkSettings settings = Sinks.settings("accept = " + (admitting ? "any" : identity.publicKey()));
        sink = new Sink(host, sinkPort, List.of(identity), settings, batch -> batches.incrementAndGet());
        Entries entries = SettingsFile.read("test", "source = " + source + "\nrelay = " + relay, FeederSetting.ALL);
        loop.add(sink);
        if (feederState != null) {
            Feeder feeder = new Feeder(host, FeederSettings.read(entries, "test", null), KeyFile.fresh(), "");
            loop.add(feeder);
            Listener clients = host.listen(UnixDomainSocketAddress.of(feederState.resolve(LocalSocket.NAME)));
            loop.add(new StatusServer(host, clients, () -> RecordJson.write(feeder.status())));
        }
        thread.start();
    }

    private void run() {
        loop.runUntil(host::stopRequested, NEVER);
    }

    /** Stops the loop and leaves its sockets open, like a process that hangs. */
    void freeze() throws InterruptedException {
        host.requestStop();
        thread.join();
    }

    @Override
    public void close() throws InterruptedException, IOException {
        freeze();
        host.close();
    }
}

package tally.feeder.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.event.Level;
import tally.feeder.daemon.Version;
import tally.feeder.host.EventLoop;
import tally.feeder.host.Host;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.host.Listener;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.SinkSettings;
import tally.feeder.sink.Outputs;
import tally.feeder.sink.Sink;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;

/** The {@code sink} command. */
final class RunSink {

    private RunSink() {}

    static int run(SinkSettings settings) throws BadSetting, IOException {
        List<Identity> identities = new ArrayList<>(List.of(KeyFile.loadOrCreate(settings.state())));
        Path old = settings.state().resolve(KeyFile.NAME + ".old");
        if (Files.exists(old)) {
            identities.add(KeyFile.load(old));
        }
        try (LinuxHost host = new LinuxHost()) {
            Lifetime.stopOnSignal(host);
            serve(host, settings, identities);
        }
        return Exit.OK;
    }

    private static void serve(Host host, SinkSettings settings, List<Identity> identities) throws IOException {
        Listener feeders = listen(host, settings.listen());
        Endpoint beast = settings.beastOut();
        Endpoint uat = settings.uatOut();
        Outputs outputs =
                new Outputs(host, beast == null ? null : listen(host, beast), uat == null ? null : listen(host, uat));
        Sink sink = new Sink(host, feeders, identities, settings, outputs);
        host.log(
                Level.INFO,
                Version.SOFTWARE + " sink is listening. Feeders name it as " + settings.listen() + "="
                        + identities.get(0).publicKey()
                        + (identities.size() > 1
                                ? "; it also answers under its old key "
                                        + identities.get(1).publicKey()
                                : ""));
        new EventLoop(host, outputs, sink)
                .serve(() -> Format.count(sink.chains().receptions()) + " receptions verified");
        sink.close(host.now());
    }

    private static Listener listen(Host host, Endpoint endpoint) throws IOException {
        try {
            return host.listen(new InetSocketAddress(InetAddress.getByName(endpoint.host()), endpoint.port()));
        } catch (IOException e) {
            throw ProblemKind.CANNOT_LISTEN.with(endpoint, Problem.of(e)).exception();
        }
    }
}

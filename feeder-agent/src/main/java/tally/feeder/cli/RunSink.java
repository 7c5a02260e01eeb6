package tally.feeder.cli;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import tally.feeder.daemon.SinkDaemon;
import tally.feeder.host.EventLoop;
import tally.feeder.host.Host;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.host.Listener;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.SinkSettings;
import tally.feeder.sink.Outputs;
import tally.feeder.status.SinkJson;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;

/** The {@code sink} command. */
final class RunSink {
    private RunSink() {}

    static int run(Invocation call) throws BadSetting, IOException {
        Entries entries = call.entries();
        SinkSettings settings = SinkSettings.read(entries);
        try (LinuxHost host = new LinuxHost();
                Service service = new Service(host, call.unit(), entries, settings.state())) {
            BooleanSupplier hangup = Lifetime.hangups(host);
            Identity identity = service.takeState();
            if (identity == null) {
                return Exit.OK;
            }
            List<Identity> identities = new ArrayList<>(List.of(identity));
            KeyFile.loadOld(settings.state()).ifPresent(identities::add);
            Listener feeders = listen(host, settings.listen());
            Outputs outputs = new Outputs(host);
            for (SinkSettings.Output output : settings.outputs()) {
                outputs.add(output, listen(host, output.endpoint()));
            }
            SinkDaemon sink = new SinkDaemon(host, settings, identities, feeders, outputs);
            EventLoop loop = new EventLoop(host, sink, now -> {
                if (hangup.getAsBoolean()) {
                    sink.reload(() -> SinkSettings.read(call.entries()));
                }
                return NEVER;
            });
            service.serve(loop, () -> sink.report().headline(), () -> SinkJson.of(sink.report()));
            sink.stop();
        }
        return Exit.OK;
    }

    static Listener listen(Host host, Endpoint endpoint) throws IOException {
        try {
            return host.listen(addressOf(endpoint));
        } catch (IOException e) {
            throw ProblemKind.CANNOT_LISTEN.with(endpoint, Problem.of(e)).exception();
        }
    }

    static InetSocketAddress addressOf(Endpoint endpoint) throws IOException {
        return new InetSocketAddress(InetAddress.getByName(endpoint.host()), endpoint.port());
    }
}

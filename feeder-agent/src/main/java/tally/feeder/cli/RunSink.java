package tally.feeder.cli;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import tally.feeder.daemon.SinkDaemon;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.loop.EventLoop;
import tally.feeder.loop.Listener;
import tally.feeder.service.KeyFile;
import tally.feeder.service.Ports;
import tally.feeder.service.Service;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.SinkSettings;
import tally.feeder.sink.Outputs;
import tally.feeder.wire.Identity;

/** The {@code sink} command. */
final class RunSink {
    private RunSink() {}

    static int run(Invocation call) throws BadSetting, IOException {
        Entries entries = call.configuration().entries();
        SinkSettings settings = SinkSettings.read(entries);
        try (LinuxHost host = new LinuxHost();
                Service service = new Service(host, call.configuration(), entries, settings.state())) {
            BooleanSupplier hangup = Lifetime.hangups(host);
            Identity identity = service.takeState();
            if (identity == null) {
                return Exit.OK;
            }
            List<Identity> identities = new ArrayList<>(List.of(identity));
            KeyFile.loadOld(settings.state()).ifPresent(identities::add);
            Listener feeders = Ports.listen(host, settings.listen());
            Outputs outputs = new Outputs(host);
            for (SinkSettings.Output output : settings.outputs()) {
                outputs.add(output, Ports.listen(host, output.endpoint()));
            }
            SinkDaemon sink = new SinkDaemon(host, settings, identities, feeders, outputs);
            EventLoop loop = new EventLoop(host, sink, now -> {
                if (hangup.getAsBoolean()) {
                    sink.reload(() -> SinkSettings.read(call.configuration().entries()));
                }
                return NEVER;
            });
            service.serve(loop, sink::status);
            sink.stop();
        }
        return Exit.OK;
    }
}

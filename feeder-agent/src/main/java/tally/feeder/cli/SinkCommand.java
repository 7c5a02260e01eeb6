package tally.feeder.cli;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.service.Ports;
import tally.feeder.cli.service.Service;
import tally.feeder.runtime.linux.Lifetime;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.sink.SinkDaemon;
import tally.feeder.sink.SinkSettings;
import tally.feeder.sink.live.Outputs;
import tally.feeder.wire.Identity;

/** The {@code sink} command. */
final class SinkCommand {
    private SinkCommand() {}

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
            Outputs outputs = new Outputs(host, endpoint -> Ports.listen(host, endpoint));
            outputs.apply(settings.outputs());
            SinkDaemon sink = new SinkDaemon(host, settings, identities, feeders, outputs);
            EventLoop loop = new EventLoop(host, sink, now -> {
                if (hangup.getAsBoolean()) {
                    sink.reload(() -> SinkSettings.read(call.configuration().entries()));
                }
                return NEVER;
            });
            loop.runUntil(sink::hasStarted, NEVER);
            service.serve(loop, sink::status);
            sink.stop();
        }
        return Exit.OK;
    }
}

package tally.feeder.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.Archive;
import tally.feeder.daemon.SinkDaemon;
import tally.feeder.loop.Host;
import tally.feeder.problem.Problem;
import tally.feeder.service.KeyFile;
import tally.feeder.service.Ports;
import tally.feeder.service.StatusClient;
import tally.feeder.service.Unit;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.SinkSettings;
import tally.feeder.status.SinkStatus;
import tally.feeder.system.ServiceUser;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;

/** {@code check --sink}: tries what a start or a reload of the sink would, and changes nothing. */
public final class CheckSink {
    private CheckSink() {}

    public static void run(Host host, SinkSettings settings, @Nullable Identity given, Checklist list)
            throws BadSetting, IOException {
        list.step(
                "settings",
                null,
                settings.listed().size() + " feeders are listed"
                        + (settings.acceptsAny() ? ", and any other is admitted" : ""));
        Path file = settings.state().resolve(KeyFile.NAME);
        if (given == null && Files.notExists(file)) {
            list.step("key", null, "none yet; the first start makes it");
        } else {
            KeyFile.loadOld(settings.state());
            list.step(
                    "key",
                    null,
                    SinkDaemon.howToName(
                            settings,
                            Ports.addressOf(settings.listen()),
                            (given != null ? given : KeyFile.load(file)).publicKey()));
        }
        if (StatusClient.ask(settings.state()) instanceof SinkStatus) {
            list.step("ports", null, "the sink is running, so they are not tried");
        } else {
            tryPort(host, "listen", settings.listen(), list);
            settings.outputs().forEach(output -> tryPort(host, "output", output.endpoint(), list));
        }
        if (settings.archive() != null) {
            checkArchive(settings.archive(), settings.state().equals(Unit.SINK.state()), list);
        }
    }

    private static void checkArchive(Path archive, boolean ofService, Checklist list) throws IOException {
        String obstacle = ofService && ServiceUser.isRootBesideService() ? ArchiveAccess.obstacle(archive) : null;
        Problem problem = Archive.check(archive);
        if (obstacle == null && problem != null) {
            // Only a warning: the sink serves all the same, and a full disk must not block a reload.
            list.warn("archive " + archive, problem);
        } else {
            list.step("archive " + archive, obstacle, "it has room");
        }
    }

    private static void tryPort(Host host, String name, Endpoint endpoint, Checklist list) {
        try {
            Ports.listen(host, endpoint).close();
            list.step(name + " " + endpoint, null, "it is free");
        } catch (IOException e) {
            list.step(name, Problem.of(e), "");
        }
    }
}

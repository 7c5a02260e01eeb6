package tally.feeder.cli.setup;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.store.Archive;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.service.Ports;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.cli.service.StatusClient;
import tally.feeder.runtime.linux.ServiceUser;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sink.SinkDaemon;
import tally.feeder.sink.SinkSettings;
import tally.feeder.sink.SinkStatus;
import tally.feeder.sink.live.OutputSetting;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

/** {@code check --sink}: tries what a start or a reload of the sink would, and changes nothing. */
public final class CheckSink {
    private CheckSink() {}

    public static void run(Host host, SinkSettings settings, @Nullable Identity given, Checklist list)
            throws BadSetting, IOException {
        list.step(
                "settings",
                null,
                settings.listed().size()
                        + (settings.listed().size() == 1 ? " feeder is listed" : " feeders are listed")
                        + (settings.acceptsAny() ? ", and any other is admitted" : ""));
        Path file = settings.state().resolve(KeyFile.NAME);
        if (given == null && Files.notExists(file)) {
            list.step("key", null, "none yet; the first start makes it");
        } else {
            KeyFile.loadOld(settings.state());
            PublicKey key = (given != null ? given : KeyFile.load(file)).publicKey();
            list.step("key", null, key.toString());
        }
        Set<String> open = new HashSet<>();
        if (StatusClient.ask(settings.state()) instanceof SinkStatus running) {
            list.step("ports", null, "the sink is running, so only new outputs are tried");
            running.outputs().forEach(output -> open.add(output.address()));
        } else {
            tryPort(host, "listen", settings.listen(), list);
        }
        for (OutputSetting output : settings.outputs()) {
            if (!open.contains(output.endpoint().toString())) {
                tryPort(host, "output", output.endpoint(), list);
            }
        }
        if (settings.archive() != null) {
            checkArchive(settings.archive(), settings.state().equals(ServiceUnit.SINK.state()), list);
        }
    }

    /** Says how a feeder names this sink, if its key exists yet. */
    public static void sayHowToName(SinkSettings settings, @Nullable Identity given, PrintStream out)
            throws BadSetting, IOException {
        if (given != null || KeyFile.exists(settings.state())) {
            PublicKey key =
                    (given != null ? given : KeyFile.load(settings.state().resolve(KeyFile.NAME))).publicKey();
            SinkDaemon.howToName(settings.listen(), Ports.addressOf(settings.listen()), key)
                    .lines()
                    .map(Format::printable)
                    .forEach(out::println);
        }
    }

    private static void checkArchive(Path archive, boolean ofService, Checklist list) throws IOException {
        String obstacle = ofService && ServiceUser.isRootBesideService() ? ArchiveAccess.obstacle(archive) : null;
        Problem problem = Archive.check(archive);
        if (obstacle == null && problem != null) {
            // This is only a warning, because the sink serves all the same, and a full disk must not block a reload.
            list.warn("archive " + archive, problem);
        } else {
            list.step("archive " + archive, obstacle, "it has room");
        }
    }

    private static void tryPort(Host host, String name, Endpoint endpoint, Checklist list) {
        try {
            Ports.listen(host, endpoint).close();
            // Java releases the port only in the next turn, and setup starts the service right after this check.
            host.await(host.now());
            list.step(name + " " + endpoint, null, "it is free");
        } catch (IOException e) {
            list.step(name, Problem.of(e), "");
        }
    }
}

package tally.feeder.cli.setup;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Tracker;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.service.StatusClient;
import tally.feeder.feed.relay.RelayProbe;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.runtime.linux.GeoidGrid;
import tally.feeder.runtime.linux.ServiceUser;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.report.PlaceText;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.RelayAddress;

/** The {@code check} command: tries each step that the feeder would take, and names the fix for each that fails. */
public final class Check {
    /** This is long enough for a source to be called silent, or for a connection to time out. */
    private static final long SOURCE_TIMEOUT_MILLIS = 11 * SECOND;
    /** This is long enough to send the start commands at every speed, and to hear the answer. */
    private static final long SERIAL_TIMEOUT_MILLIS = 20 * SECOND;

    private final FeederSettings settings;
    private final Autodetect autodetect;
    private final Checklist list;
    private final Tracker aircraft = new Tracker();
    private final Host host;

    public Check(Host host, FeederSettings settings, Autodetect autodetect, Checklist list) {
        this.autodetect = autodetect;
        this.settings = settings;
        this.list = list;
        this.host = host;
    }

    /** {@code given} is the key that a variable gives, if one does. */
    public void run(@Nullable Identity given) throws IOException {
        list.step(
                "settings",
                null,
                settings.place() == null
                        ? "no place is sent"
                        : "the public place is " + PlaceText.of(settings.place(), GeoidGrid.INSTALLED));
        if (settings.placeholder()) {
            list.warn("place", ProblemKind.PLACEHOLDER.with());
        }
        Identity identity = given != null ? given : checkKey();
        if (given != null) {
            list.step("key", null, given.publicKey().toString());
        }
        checkSources();
        Place place = settings.place();
        if (place != null) {
            PlaceCheck check = new PlaceCheck(place, list);
            check.against(aircraft.positions());
            autodetect.place().ifPresent(check::against);
        }
        checkRelays(identity);
    }

    private Identity checkKey() throws IOException {
        Path file = settings.state().resolve(KeyFile.NAME);
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            list.step("key", null, "none yet, so a throwaway one is tried; tally-feeder key makes the real one");
            return KeyFile.fresh();
        }
        try {
            Identity identity = KeyFile.load(file);
            String problem = ServiceUser.owns(settings.state())
                            && !ServiceUser.mayUse(
                                    file, PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_READ)
                    ? "the service has no permission to read it; run sudo chown " + ServiceUser.NAME + ": " + file
                    : null;
            list.step("key", problem, identity.publicKey().toString());
            return identity;
        } catch (BadSetting e) {
            list.step("key", e.getMessage(), "");
            return KeyFile.fresh();
        }
    }

    private void checkSources() throws IOException {
        List<SourceSetting> free = new ArrayList<>();
        for (SourceSetting source : settings.sources()) {
            String subject = source.name() + " " + source.address();
            Path device = source.endpoint() == null ? Path.of(source.address()) : null;
            SourceStatus held = device == null ? null : asRunningFeederSees(source);
            if (held != null) {
                list.step(subject, held.problem(), Format.key(held.state()) + ", says the running feeder");
            } else if (device != null
                    && Files.exists(device)
                    && ServiceUser.owns(settings.state())
                    && !ServiceUser.mayUse(device, PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE)) {
                list.step(subject, "the service has " + ServiceUser.refusal(device, ServiceUser.NAME), "");
            } else {
                free.add(source);
            }
        }
        probe(free);
    }

    private void probe(List<SourceSetting> free) {
        boolean serial = free.stream().anyMatch(source -> source.endpoint() == null);
        long timeout = serial ? SERIAL_TIMEOUT_MILLIS : SOURCE_TIMEOUT_MILLIS;
        List<SourceProbe.Result> results = SourceProbe.of(
                host, free, timeout, settings.place() == null ? null : heard -> aircraft.add(heard, host.now(), null));
        for (int i = 0; i < free.size(); i++) {
            SourceStatus report = results.get(i).status();
            Problem warning = results.get(i).untimed()
                    ? ProblemKind.UNTIMED.with(free.get(i).timingAdvice())
                    : report.problem();
            if (warning != null && (report.state().isHealthy() || warning.kind() == ProblemKind.NO_BYTES)) {
                list.warn(free.get(i).subject(), warning);
                continue;
            }
            String problem =
                    report.state().isHealthy() ? null : Objects.toString(report.problem(), "no answer in time");
            String heard = report.stream() == null ? "connected; no aircraft just now" : "receiving " + report.stream();
            list.step(report.name() + " " + report.address(), problem, heard);
        }
    }

    /**
     * Asks the running feeder about a source. A serial port has only one reader, so a port that the feeder holds
     * cannot be tried.
     */
    private @Nullable SourceStatus asRunningFeederSees(SourceSetting source) {
        List<SourceStatus> held =
                StatusClient.ask(settings.state()) instanceof FeederStatus running ? running.sources() : List.of();
        return held.stream()
                .filter(each -> each.address().equals(source.address()))
                .findFirst()
                .orElse(null);
    }

    private void checkRelays(Identity identity) {
        List<RelayAddress> relays = settings.relays().named();
        List<RelayProbe> probes = relays.stream()
                .map(relay -> new RelayProbe(host, identity, relay))
                .toList();
        new EventLoop(host, probes.toArray(Part[]::new))
                .runUntil(() -> probes.stream().allMatch(RelayProbe::isDone), NEVER);
        for (int i = 0; i < relays.size(); i++) {
            list.step(
                    "relay " + relays.get(i).endpoint(),
                    probes.get(i).problem(),
                    "it welcomes this feeder in version 1");
        }
    }
}

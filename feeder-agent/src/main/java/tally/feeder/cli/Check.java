package tally.feeder.cli;

import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.json.JSONArray;
import org.json.JSONObject;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.EventLoop;
import tally.feeder.host.Host;
import tally.feeder.host.Part;
import tally.feeder.host.ServiceUser;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.relay.RelayProbe;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.SourceSetting;
import tally.feeder.source.SourceReport;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.RelayAddress;

/** The {@code check} command: tries each step that the feeder would take, and names the fix for each that fails. */
final class Check {
    /** Long enough for a source to be called silent, or for a connection to time out. */
    private static final long SOURCE_TIMEOUT_MILLIS = 11 * SECOND;
    /** Long enough to send the start commands at every speed, and to hear the answer. */
    private static final long SERIAL_TIMEOUT_MILLIS = 20 * SECOND;

    private final FeederSettings settings;
    private final PrintStream out;
    private final Host host;
    private boolean passed = true;

    Check(Host host, FeederSettings settings, PrintStream out) {
        this.settings = settings;
        this.out = out;
        this.host = host;
    }

    boolean passes() throws IOException {
        say("settings", null, describe(settings.place()));
        Identity identity = checkKey();
        checkSources();
        checkRelays(identity);
        return passed;
    }

    static String describe(@Nullable Place place) {
        if (place == null) {
            return "no place is sent";
        }
        return "the public place is "
                + BigDecimal.valueOf(place.latE7(), 7).stripTrailingZeros().toPlainString() + ", "
                + BigDecimal.valueOf(place.lonE7(), 7).stripTrailingZeros().toPlainString() + ", " + place.altMetres()
                + " m above the ellipsoid, "
                + (place.precisionMetres() == 0 ? "exact" : "rounded to " + place.precisionMetres() + " m");
    }

    private Identity checkKey() throws IOException {
        Path file = settings.state().resolve(KeyFile.NAME);
        if (Files.notExists(file)) {
            say("key", null, "none yet, so a throwaway one is tried; tally-feeder key makes the real one");
            return KeyFile.fresh();
        }
        try {
            Identity identity = KeyFile.load(file);
            String problem = ServiceUser.owns(settings.state())
                            && !ServiceUser.mayUse(
                                    file, PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_READ)
                    ? "the service has no permission to read it; run sudo chown " + ServiceUser.NAME + ": " + file
                    : null;
            say("key", problem, identity.publicKey().toString());
            return identity;
        } catch (BadSetting e) {
            say("key", e.getMessage(), "");
            return KeyFile.fresh();
        }
    }

    private void checkSources() throws IOException {
        List<SourceSetting> free = new ArrayList<>();
        for (SourceSetting source : settings.sources()) {
            String subject = source.name() + " " + source.address();
            Path device = source.endpoint() == null ? Path.of(source.address()) : null;
            JSONObject held = device == null ? null : asRunningFeederSees(source);
            if (held != null) {
                say(subject, held.optString("problem", null), held.getString("state") + ", says the running feeder");
            } else if (device != null
                    && Files.exists(device)
                    && ServiceUser.owns(settings.state())
                    && !ServiceUser.mayUse(device, PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE)) {
                say(subject, "the service has " + ServiceUser.refusal(device, ServiceUser.NAME), "");
            } else {
                free.add(source);
            }
        }
        boolean serial = free.stream().anyMatch(source -> source.endpoint() == null);
        for (SourceReport report : SourceProbe.of(host, free, serial ? SERIAL_TIMEOUT_MILLIS : SOURCE_TIMEOUT_MILLIS)) {
            if (report.problem() != null && report.problem().kind() == ProblemKind.NO_BYTES) {
                out.println(
                        Format.printable("WARN  " + report.name() + " " + report.address() + ": " + report.problem()));
                continue;
            }
            String problem =
                    report.state().isHealthy() ? null : Objects.toString(report.problem(), "no answer in time");
            String heard = report.format() == null ? "connected; no aircraft just now" : "receiving " + report.format();
            say(report.name() + " " + report.address(), problem, heard);
        }
    }

    /** A serial port has one reader, so one that the feeder holds cannot be tried. */
    private @Nullable JSONObject asRunningFeederSees(SourceSetting source) {
        for (Object each : new JSONObject(Status.ask(settings.state())).optJSONArray("sources", new JSONArray())) {
            if (each instanceof JSONObject report && report.getString("address").equals(source.address())) {
                return report;
            }
        }
        return null;
    }

    private void checkRelays(Identity identity) {
        List<RelayAddress> relays = settings.relays().named();
        List<RelayProbe> probes = relays.stream()
                .map(relay -> new RelayProbe(host, identity, relay))
                .toList();
        new EventLoop(host, probes.toArray(Part[]::new))
                .runUntil(() -> probes.stream().allMatch(RelayProbe::isDone), NEVER);
        for (int i = 0; i < relays.size(); i++) {
            say("relay " + relays.get(i).endpoint(), probes.get(i).problem(), "it welcomes this feeder in version 1");
        }
    }

    private void say(String step, @Nullable Object problem, String otherwise) {
        passed &= problem == null;
        out.println(Format.printable(
                (problem == null ? "ok    " : "FAIL  ") + step + ": " + (problem == null ? otherwise : problem)));
    }
}

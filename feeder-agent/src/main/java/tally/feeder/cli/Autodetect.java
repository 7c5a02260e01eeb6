package tally.feeder.cli;

import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tally.feeder.host.Host;
import tally.feeder.host.TextFiles;
import tally.feeder.settings.SourceSetting;
import tally.feeder.source.SourceReport;

/** What is already on this machine: decoders, serial receivers, and the place that a decoder was told. */
final class Autodetect {
    private static final long TIMEOUT_MILLIS = SECOND;
    private static final String VALUE = "[\"']?([-+]?\\d+(?:\\.\\d+)?)(?![^\\s\"'])";

    /** Never receiver.json, in which dump1090 rounds the place by up to 500 m. */
    private static final List<PlaceFile> PLACE_FILES = List.of(
            new PlaceFile("etc/default/readsb", "--lat[= ]+", "--lon[= ]+"),
            new PlaceFile("etc/default/dump1090-fa", "\\bRECEIVER_LAT=", "\\bRECEIVER_LON="),
            new PlaceFile("etc/default/dump1090-fa", "--lat[= ]+", "--lon[= ]+"),
            new PlaceFile("var/cache/piaware/location.env", "\\bPIAWARE_LAT=", "\\bPIAWARE_LON="),
            new PlaceFile("etc/default/dump1090-mutability", "\\bLAT=", "\\bLON="));

    private record PlaceFile(String path, String latLead, String lonLead) {}

    record Found(String lat, String lon, Path file) {}

    private final Host host;
    private final Path root;

    Autodetect(Host host, Path root) {
        this.host = host;
        this.root = root;
    }

    /** The first of these loopback ports that takes a connection and is not known to be something else. */
    Optional<String> decoder(boolean uat, int... ports) {
        List<SourceSetting> candidates = Arrays.stream(ports)
                .mapToObj(port -> SourceSetting.onLoopback(uat, port))
                .toList();
        return SourceProbe.of(host, candidates, TIMEOUT_MILLIS).stream()
                .filter(report -> report.state() != SourceReport.State.FAILING)
                .map(SourceReport::address)
                .findFirst();
    }

    /** They are only listed: opening a port could disturb a device that is no receiver. */
    List<String> serialDevices() {
        try (Stream<Path> devices = Files.list(root.resolve("dev/serial/by-id"))) {
            return devices.map(Path::toString).sorted().toList();
        } catch (IOException none) {
            return List.of();
        }
    }

    Optional<Found> place() {
        for (PlaceFile candidate : PLACE_FILES) {
            Path file = root.resolve(candidate.path());
            String text = uncommented(file);
            Optional<String> lat = last(candidate.latLead(), text);
            Optional<String> lon = last(candidate.lonLead(), text);
            if (lat.isPresent() && lon.isPresent()) {
                return Optional.of(new Found(lat.get(), lon.get(), file));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> last(String lead, String text) {
        return Pattern.compile(lead + VALUE)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .reduce((earlier, later) -> later);
    }

    private static String uncommented(Path file) {
        try {
            return TextFiles.read(file).replaceAll("(?m)(^|\\s)#.*", "");
        } catch (IOException absent) {
            return "";
        }
    }
}

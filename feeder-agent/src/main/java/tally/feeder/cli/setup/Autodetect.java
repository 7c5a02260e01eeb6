package tally.feeder.cli.setup;

import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Coordinates;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.runtime.linux.GeoidGrid;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.loop.Host;

/** Finds what is already on this machine: decoders, serial receivers, and the place that a decoder was told. */
public final class Autodetect {
    private static final long TIMEOUT_MILLIS = SECOND;
    private static final String VALUE = "[\"']?([-+]?\\d+(?:\\.\\d+)?)(?![^\\s\"'])";

    private static final String HEIGHT = "[\"']?(-?\\d+(?:\\.\\d{1,2})?)\\d*( ?m| ?ft)?(?![^\\s\"'])";

    /**
     * The files with a height come first, because they are kept exact for multilateration. receiver.json is left out,
     * because dump1090 rounds the place in it by up to 500 m.
     */
    private static final List<PlaceFile> PLACE_FILES = List.of(
            new PlaceFile("etc/default/airplanes", "\\bLATITUDE=", "\\bLONGITUDE=", "\\bALTITUDE="),
            new PlaceFile("opt/adsb/config/.env", "\\bFEEDER_LAT=", "\\bFEEDER_LONG=", "\\bFEEDER_ALT_M="),
            new PlaceFile("etc/default/readsb", "--lat[= ]+", "--lon[= ]+", null),
            new PlaceFile("etc/default/dump1090-fa", "\\bRECEIVER_LAT=", "\\bRECEIVER_LON=", null),
            new PlaceFile("etc/default/dump1090-fa", "--lat[= ]+", "--lon[= ]+", null),
            new PlaceFile("etc/default/dump1090-mutability", "\\bLAT=", "\\bLON=", null),
            new PlaceFile("var/cache/piaware/location.env", "\\bPIAWARE_LAT=", "\\bPIAWARE_LON=", null));

    private record PlaceFile(
            String path,
            String latLead,
            String lonLead,
            @Nullable String heightLead) {}

    /** A place that was found in a file. The height, if the file has one, is above sea level. */
    record Found(String lat, String lon, @Nullable String height, Path file) {
        Coordinates coordinates() {
            return new Coordinates(Double.parseDouble(lat), Double.parseDouble(lon));
        }

        /** PiAware does not rewrite its file for a move of under 250 m. */
        boolean isApproximate() {
            return file.endsWith("location.env");
        }
    }

    private final Host host;
    private final Path root;

    public Autodetect(Host host, Path root) {
        this.host = host;
        this.root = root;
    }

    /** Returns the first of these loopback ports that takes a connection and is not known to be something else. */
    Optional<String> decoder(boolean uat, int... ports) {
        List<SourceSetting> candidates = Arrays.stream(ports)
                .mapToObj(port -> SourceSetting.onLoopback(uat, port))
                .toList();
        return SourceProbe.of(host, candidates, TIMEOUT_MILLIS).stream()
                .map(SourceProbe.Result::status)
                .filter(report -> report.state() != SourceStatus.State.FAILING)
                .map(SourceStatus::address)
                .findFirst();
    }

    /** Lists the serial devices without opening them, which could disturb a device that is no receiver. */
    List<String> serialDevices() {
        try (Stream<Path> devices = Files.list(root.resolve("dev/serial/by-id"))) {
            return devices.map(Path::toString).sorted().toList();
        } catch (IOException none) {
            return List.of();
        }
    }

    /** Returns whether the grid is installed that turns a height above sea level into one above the ellipsoid. */
    boolean knowsSeaLevel() {
        return Files.exists(root.resolve(Path.of("/").relativize(GeoidGrid.EGM96)));
    }

    Optional<Found> place() {
        for (PlaceFile candidate : PLACE_FILES) {
            Path file = root.resolve(candidate.path());
            String text = uncommented(file);
            String lat = last(candidate.latLead() + VALUE, text);
            String lon = last(candidate.lonLead() + VALUE, text);
            String height = candidate.heightLead() == null ? null : last(candidate.heightLead() + HEIGHT, text);
            // Templates ship with 0, 0.
            if (lat != null && lon != null && (Double.parseDouble(lat) != 0 || Double.parseDouble(lon) != 0)) {
                return Optional.of(new Found(lat, lon, height, file));
            }
        }
        return Optional.empty();
    }

    /** Returns the number of the last match, with its unit if it has one. */
    private static @Nullable String last(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1) + (match.groupCount() > 1 ? Objects.toString(match.group(2), "") : ""))
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    private static String uncommented(Path file) {
        try {
            return TextFiles.read(file).replaceAll("(?m)(^|\\s)#.*", "");
        } catch (IOException absent) {
            return "";
        }
    }
}

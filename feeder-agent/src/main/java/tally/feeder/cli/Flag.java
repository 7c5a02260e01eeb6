package tally.feeder.cli;

import org.jspecify.annotations.Nullable;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.runtime.settings.Setting;

/**
 * One flag of a command.
 *
 * @param valueName null for a switch
 * @param setting the setting that it stands for, if any
 */
record Flag(
        String name,
        @Nullable String valueName,
        String help,
        @Nullable Setting<?> setting) {
    static final Flag JSON = new Flag("json", null, "Print the report as JSON.", null);
    static final Flag SINK = new Flag("sink", null, "For the sink's service, and not the feeder's.", null);
    static final Flag INSTANCE = new Flag(
            "instance",
            "NAME",
            "For a further antenna: the service tally-feeder@NAME, with /etc/tally-feeder/NAME.conf.",
            null);
    static final Flag NEW = new Flag(
            "new",
            null,
            "Make a new identity, as a cloned SD card needs. The old key is kept under a dated name.",
            null);
    static final Flag BEAST =
            new Flag("beast", null, "Write the verified 1090 MHz receptions to standard output as BEAST.", null);
    static final Flag UAT_LINES =
            new Flag("uat", null, "Write the verified 978 MHz receptions as dump978's lines.", null);
    static final Flag CSV =
            new Flag("csv", null, "Write a row for each reception, of all feeders in the order of time.", null);
    static final Flag FLIGHTS =
            new Flag("flights", null, "List the flights that were heard. With --csv, write a row for each.", null);
    static final Flag KML = new Flag("kml", null, "Write the flights as tracks for Google Earth.", null);
    static final Flag NEAR = new Flag(
            "near",
            "PLACE",
            "Only the flights that came near this place, such as \"50.05, 8.10\", and those that sent no position.",
            null);
    static final Flag WITHIN = new Flag("within", "DISTANCE", "How near that is, such as 500 m. Default: 5 km.", null);
    static final Flag REPLAY = new Flag(
            "replay",
            null,
            "Write BEAST in the order of time, with time frames for readsb --devel=accept_synthetic.",
            null);
    static final Flag EXTRACT = new Flag(
            "extract",
            "DIR",
            "Write the batches that hold the selection into a new folder, as an archive that verifies alone.",
            null);
    static final Flag ACCEPT = new Flag(
            "accept", "KEY [NAME]", "A key that may occur, and its name. Any other is then a fault. Repeatable.", null);
    static final Flag FROM = new Flag(
            "from",
            "TIME",
            "Select from this time on, such as \"2026-12-01 15:00\". UTC unless it has an offset.",
            null);
    static final Flag TO = new Flag("to", "TIME", "Select up to this time.", null);
    static final Flag FEEDER = new Flag("feeder", "KEY|NAME", "Select this feeder. Repeatable.", null);
    static final Flag AIRCRAFT = new Flag(
            "aircraft",
            "HEX",
            "Select the aircraft with this ICAO address, or with ~ before it this track number. Repeatable.",
            null);
    static final Flag HISTORY =
            new Flag("history", null, "Show a line for each of the last 400 days, in place of the present.", null);
    static final Flag REMOVE_RELAY =
            new Flag("remove-relay", "HOST:PORT", "Remove the relay at this address. Repeatable.", null);
    static final Flag REMOVE_PLACE =
            new Flag("remove-place", null, "Withdraw the place, and delete it from the settings.", null);
    static final Flag REMOVE_ACCEPT = new Flag(
            "remove-accept",
            "NAME|KEY",
            "Remove this feeder from the sink. What it sent stays in the archive. Repeatable.",
            null);
    static final Flag OF_SINK =
            new Flag("sink", null, "Take the archive's folder and the feeders' names from the sink's settings.", null);
    static final Flag OF_SINK_CONFIG = new Flag(
            "config",
            "FILE",
            "With --sink, take them from this file. Default: " + ServiceUnit.SINK.config() + ".",
            null);
    static final Flag PROMETHEUS = new Flag("prometheus", null, "Print the report in Prometheus's text format.", null);
    static final Flag FORCE = new Flag("force", null, "Write the settings even if the check fails.", null);
    static final Flag SECONDS =
            new Flag("seconds", "N", "Stop after N seconds, and succeed only if all that was sent was verified.", null);
    static final Flag CONFIG =
            new Flag("config", "FILE", "The settings file. Default: " + ServiceUnit.FEEDER.config() + ".", null);
    static final Flag SINK_CONFIG =
            new Flag("config", "FILE", "A file of these settings. By default none is read.", null);

    static Flag of(Setting<?> setting) {
        return new Flag(setting.label(), setting.valueName(), setting.help(), setting);
    }

    String usage() {
        return "--" + name + (valueName == null ? "" : " " + valueName);
    }
}

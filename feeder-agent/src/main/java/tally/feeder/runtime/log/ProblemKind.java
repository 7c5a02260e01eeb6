package tally.feeder.runtime.log;

/**
 * Everything that can go wrong while running. A word in angle brackets is a detail, which {@link #with} fills in. The
 * constant's name is the label in the status JSON and the metrics, so it never changes.
 */
public enum ProblemKind {
    // These can happen to any connection.
    NAME_NOT_FOUND("name not found", "check its spelling and this machine's DNS"),
    NAME_BLOCKED("DNS answers its name with 0.0.0.0, as an ad blocker does", "allow the name there"),
    DNS_TIMEOUT("name not found: the DNS server does not answer", ""),
    CONNECTION_REFUSED("connection refused: nothing listens on port <port> there", ""),
    CONNECT_TIMEOUT("no answer in <time>", "check the network, the address and any firewall"),
    NO_ROUTE("cannot connect: <cause>", "check this machine's network"),
    CLOSED("it closed the connection", ""),
    SYSTEM_ERROR("<the system's own words>", ""),

    // These concern a source.
    WRONG_FORMAT("it sends <format>, not receptions", "<port advice>"),
    NO_BYTES("connected, but no bytes come", "under an empty sky that can last a minute. If it goes on, <port advice>"),
    INPUT_PORT("connected, but no bytes come: this is a decoder's input port, which never answers", "<port advice>"),
    NO_RECEPTIONS(
            "nothing has been heard for <time>",
            "check the antenna, its cable and the amplifier with its power. If the sky is really that empty, raise quiet-limit"),
    DAMAGED_STREAM(
            "the stream is damaged (<count> of the last <count> frames are torn), so none of it is sent",
            "look for a bridge that drops bytes, two programs that share the receiver behind it, or an overloaded machine"),
    DAMAGED_SERIAL(
            "the stream is damaged (<count> of the last <count> frames are torn), so none of it is sent",
            "look for another program that reads this port, a line without RTS/CTS flow control, or a bad cable or power supply"),
    NO_FRAMES("bytes but no frames: this is not BEAST, AVR or dump978 output", "<port advice>"),
    NO_HEARTBEAT("no frame for <time>, not even a heartbeat", "the decoder hangs: restart it"),
    ONLY_RESULTS("it carries only multilateration results, which this antenna did not hear", "<port advice>"),
    ONLY_CONVERSIONS(
            "it carries only 1090 MHz frames that were converted from UAT, which no antenna heard", "<port advice>"),
    WRONG_BAND("it carries 1090 MHz traffic, which belongs under source", "<port advice>"),
    AGGREGATE(
            "the stream alternates between receiver ids, so it is an aggregate and none of it is sent",
            "use the port of the decoder that has this antenna alone"),
    FEEDBACK_LOOP(
            "receptions that were already signed come back from the source, and the repeats are withheld",
            "a sink's or relay's output is fed into this decoder: give that output a second decoder, which is not the source"),
    TWO_CLOCKS(
            "the counter keeps stepping back, so the stream holds two clocks and the clock is declared unknown",
            "use a decoder into which no other receiver is fed"),
    UNTIMED(
            "receptions carry no time, so the clock is declared unknown, they are of no use to multilateration, and conversions from UAT cannot be told apart from them",
            "<port advice>"),
    NO_DEVICE("no such device", "plug it in, and compare the name with ls /dev/serial/by-id"),
    UNPLUGGED("the device was unplugged", ""),
    NOT_SERIAL("it does not open as a serial port (<cause>)", ""),
    NO_PERMISSION(
            "no permission to open it: it belongs to the group <group>",
            Advice.either(
                    "run sudo adduser <user> <group>, and then restart the service or log in again",
                    "let the user <user> into <group> with group_add, by the group's number on the host")),
    NO_GROUP_ACCESS(
            "no permission to open it: it belongs to the group <group>, and no ordinary group may use it",
            "give it GROUP=\"dialout\", MODE=\"0660\" in a udev rule, which unlike chmod outlasts a replug"),
    SERIAL_CONSOLE(
            "the serial console holds this port",
            Advice.either("run sudo", "on the host run")
                    + " raspi-config, turn the login shell off and the port on under Interface Options, Serial Port, and reboot"),
    PORT_IN_USE(
            "another program has it open: <program>",
            "two readers damage each other's stream, so stop that one or feed from its network port, which is 30005 on a 1090 MHz decoder"),
    SERIAL_SILENT("no bytes: the port opens and stays silent", "check the antenna, and that the device's output is on"),
    SERIAL_NOISE("bytes but no frames at any speed so far", "set baud, or set the device to BEAST or AVR output"),
    OVER_CEILING(
            "more is heard than the ceiling of <count> bytes a second",
            "raise ceiling to send it all. To limit the upload instead, set budget, which is no fault"),
    NARROW_LINE(
            "the line carries less than is heard, so the feed is thinned to keep every aircraft live",
            "this ends by itself when there is room. If the line is always this narrow, set budget, which is no fault"),

    // These concern a relay.
    HANDSHAKE_TIMEOUT(
            "no answer to the handshake in <time>",
            "this may be the wrong port: compare it with what its operator publishes"),
    HANDSHAKE_GARBLED("it sent <what>: wrong port or wrong relay key", "compare both with what its operator publishes"),
    WEB_PAGE(
            "a web page answered in its place: probably a captive portal",
            "log in to this network with a browser. If it has no portal, compare the port with what the relay's operator publishes"),
    HANDSHAKE_CLOSED(
            "it hung up during the handshake: probably a wrong relay key",
            "compare it with what its operator publishes"),
    OPENING_TIMEOUT("the session was not open after <time>", ""),
    SEND_TIMEOUT("it did not accept a message in <time>", ""),
    SILENT("it was silent for <seconds> s", ""),
    BAD_MESSAGE("it sent <what>", ""),
    NOT_ACKNOWLEDGED(
            "it acknowledged nothing for <time>",
            "the line or the relay is down or stalled. If the line is only slow, send less: set budget, or lower ceiling"),
    TOO_SLOW(
            "it takes batches more slowly than they are made, by its rate limit or a slow line",
            "send less: set budget, or lower ceiling"),
    RELAY_FLOODS("it sends far more than a relay has to say, which the budget would pay for", "tell its operator"),
    CATCHING_UP("it is being sent the backlog", ""),
    NO_VERSION_1(
            "this relay no longer takes wire version 1, the only version that this feeder speaks",
            "name a relay that does, or run your own with tally-feeder sink"),
    RELAY_FULL("it is full, or this feeder sent too fast", ""),
    RELAY_LEAVING("it is shutting down", ""),
    KEY_REFUSED("it refuses this feeder", "ask its operator to admit the key <key>"),
    PROTOCOL_GOODBYE("it says that this feeder broke the protocol", ""),
    UNKNOWN_GOODBYE("it said goodbye for a reason that version 1 does not know (<number>)", ""),
    REDIRECTED("it asked this feeder to go elsewhere", ""),
    FORBIDDEN_ADDRESS("its address is one that a hint may not lead to", ""),

    // These concern this machine.
    CANNOT_READ("cannot read <file>: <cause>", ""),
    CANNOT_WRITE("cannot write <file>: <cause>", ""),
    CANNOT_LISTEN("cannot listen on <address>: <cause>", ""),
    CANNOT_ACCEPT("cannot accept a connection: <cause>", ""),
    PLACEHOLDER(
            "lat and lon are both 0, which is a template's placeholder, so no place is sent",
            "set the antenna's place, or remove them"),
    PLACE_CONTRADICTED(
            "the aircraft that it hears are too far from the place that is set, so no place is sent",
            "if the antenna has moved, set its new place. tally-feeder check says more"),
    KEY_WILL_NOT_LAST(
            "its folder is on <file system>, which may not outlast a boot, and this would then be another station",
            Advice.either(
                    "if the root is a read-only overlay, turn that off, make the key, and turn it on again",
                    "give the container a volume for it")),
    UNKNOWN_VARIABLE("<variable> is no setting", "check its spelling, unless the platform makes it"),
    NO_HEIGHT(
            "LAT and LONG are set, but ALT is not",
            "to send the place, add the antenna's height above sea level, such as ALT=34m"),
    STATE_IN_USE(
            "another tally-feeder is running on the state folder <folder>",
            "stop that one, or give this one a folder of its own. For a second antenna, use setup --instance NAME"),
    CANNOT_CREATE_KEY("cannot create the key <file>: <cause>", "free some space on that disk, or replace it"),
    LINES_LOST("<count> log lines were lost, because standard error was blocked", ""),
    KEEPS_CHANGING(
            "its state keeps changing, and is logged again once it has settled", "tally-feeder status shows it now"),
    HINTS_DAMAGED("<file> is damaged", ""),
    CALL_HANGS("a DNS, disk or serial call has hung for <time>", ""),

    // These concern the sink.
    KEY_NOT_LISTED("its key is not listed", "to admit it, add accept = <key>"),
    OTHER_VERSION("it does not speak version 1", ""),
    NOT_A_FEEDER("it is not a feeder", ""),
    SINK_FULL("the sink is full", ""),
    REPLACED("a newer connection took its place", ""),
    SAID_GOODBYE("it said goodbye", ""),
    SINK_STOPPING("the sink is stopping", ""),
    GAP("a gap of <count> batches before sequence <number>", ""),
    LATE(
            "its batches come late, and those over 30 s late are not served",
            "after an outage this passes. If it lasts, its line is too slow or a tunnel holds them up: set budget on it"),
    WRONG_CLOCK(
            "its clock differs from this machine's, and the archive has its times",
            "run timedatectl on both, and mend the one that is not synchronised"),
    INFO_TOO_LONG("it sent a receiver info of over <count> bytes", ""),
    CLONED(
            "two machines feed under this key, probably from a cloned SD card",
            "on one of them run " + Advice.either("sudo ", "") + "tally-feeder key --new, and list the new key here"),
    NO_READER("receptions are coming and nobody reads them", "start the decoder, or remove the output"),
    TOO_MANY_READERS("it already has <count> readers", ""),
    SLOW_READER("the reader at <address> fell too far behind", ""),
    RELOAD_REFUSED(
            "the settings were not reloaded: <cause>",
            "the old ones stay in force until the file is fixed and reloaded"),
    DISK_NEARLY_FULL("less than <share>% of its disk is free", "free some space, or set archive-limit"),
    ARCHIVE_ERROR(
            "cannot write to it: <cause>",
            "check the disk. The service can write only below its state folder, unless its unit has a ReadWritePaths= for another"),
    HOUSEKEEPING_FAILS("cannot pack or delete old files: <cause>", "check the disk's room and the files' owner"),
    ARCHIVE_TOO_SLOW("its disk is slower than the feeders", "use a faster disk");

    private final String sentence;
    private final String fix;

    /** The fix is empty where the owner need not or cannot do anything. */
    ProblemKind(String sentence, String fix) {
        this.sentence = sentence;
        this.fix = fix;
    }

    public String label() {
        return Format.key(this);
    }

    public String sentence() {
        return sentence;
    }

    public String fix() {
        return fix;
    }

    /**
     * Takes one detail for each word in angle brackets, in order. A detail is only ever text, whatever brackets it
     * holds.
     */
    public Problem with(Object... details) {
        String template = fix.isEmpty() ? sentence : sentence + "; " + fix;
        StringBuilder text = new StringBuilder();
        int at = 0;
        for (Object detail : details) {
            text.append(template, at, template.indexOf('<', at)).append(detail);
            at = template.indexOf('>', at) + 1;
        }
        return new Problem(this, text.append(template, at, template.length()).toString());
    }
}

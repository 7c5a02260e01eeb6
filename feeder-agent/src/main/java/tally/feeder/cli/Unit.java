package tally.feeder.cli;

import java.nio.file.Path;
import tally.feeder.host.LocalSocket;

/** One of the package's services, and where its files are unless its settings say otherwise. */
record Unit(String name, String config) {
    static final Unit FEEDER = new Unit("tally-feeder", "/etc/tally-feeder.conf");
    static final Unit SINK = new Unit("tally-feeder-sink", "/etc/tally-feeder-sink.conf");

    Path state() {
        return Path.of("/var/lib", name);
    }

    Path socket() {
        return Path.of("/run", name, LocalSocket.NAME);
    }
}

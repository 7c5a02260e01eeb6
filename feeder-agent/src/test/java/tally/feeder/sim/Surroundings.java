package tally.feeder.sim;

import tally.feeder.runtime.loop.Host;

/** A healthy decoder and relay on virtual time, for tests of commands that are given a host. */
public record Surroundings(Host host, String source, String relay) {
    public static Surroundings healthy() {
        Station station = new Station();
        return new Surroundings(
                station.world,
                station.receiver.address,
                station.addRelay("relay.example").address.toString());
    }
}

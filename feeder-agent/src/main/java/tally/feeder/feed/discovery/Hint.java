package tally.feeder.feed.discovery;

import tally.feeder.wire.RelayAddress;

/** A suggested relay, and the scope of the relay that suggested it. */
record Hint(RelayAddress relay, AddressScope suggesterScope) {}

package tally.feeder.wire;

import java.util.List;

/** One record of a session. Enumerations stay numbers here, so that one from a later version is never an error. */
@SuppressWarnings("ArrayRecordComponent") // Signed bytes are passed on, never compared.
public sealed interface WireRecord {
    /** The initiator's first record. */
    record Hello(int lowest, int highest, int role) implements WireRecord {
        public static final int FEEDER = 1;

        /** Returns whether the peer can speak the one version that this program does. */
        public boolean offersOurVersion() {
            return lowest <= Wire.VERSION && Wire.VERSION <= highest;
        }
    }

    /** The responder's choice of version. */
    record Welcome(int version) implements WireRecord {}

    /** A batch, not yet verified. */
    record Batch(byte[] signed) implements WireRecord {}

    /** A receiver info, not yet verified. */
    record Info(byte[] signed) implements WireRecord {}

    /** A sign of life. */
    record Heartbeat() implements WireRecord {}

    /** The relay asks the feeder to leave. The relays that it names are only hints. */
    record Redirect(long retryAfterSeconds, List<RelayAddress> relays) implements WireRecord {}

    /** Relays that the relay suggests. */
    record RelayList(List<RelayAddress> relays) implements WireRecord {}

    /** The most that the feeder may send. A relay counts every byte that it reads, framing included. */
    record RateLimit(long bytesPerSecond, long burst) implements WireRecord {}

    /** The end of a session, and why. */
    record Goodbye(int reason, long retryAfterSeconds) implements WireRecord {
        public static final int VERSION = 1;
        public static final int FULL = 2;
        public static final int LEAVING = 3;
        public static final int REFUSED = 4;
        public static final int PROTOCOL = 5;
    }

    /** A kind that this program has no use for. */
    record Other(int kind) implements WireRecord {}
}

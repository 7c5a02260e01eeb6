package tally.feeder.relay;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.WireRecord;

/** A relay ended the session on purpose. The message says why, and what the owner can do. */
final class Dismissal extends IOException {
    private static final long serialVersionUID = 1;
    private static final long LONG_WAIT_MILLIS = 10 * MINUTE;
    private static final String NO_VERSION_1 = "this relay no longer takes wire version 1, the only version that this"
            + " feeder speaks; name a relay that does, or run your own with tally-feeder sink";

    private final long waitMillis;
    private final boolean redirected;

    private Dismissal(String why, long retryAfterSeconds, boolean redirected) {
        super(why);
        this.waitMillis = Math.min(DAY, retryAfterSeconds * SECOND);
        this.redirected = redirected;
    }

    static Dismissal of(WireRecord.Goodbye goodbye, PublicKey ours) {
        String why =
                switch (goodbye.reason()) {
                    case WireRecord.Goodbye.VERSION -> NO_VERSION_1;
                    case WireRecord.Goodbye.FULL -> "it is full";
                    case WireRecord.Goodbye.LEAVING -> "it is shutting down";
                    case WireRecord.Goodbye.REFUSED ->
                        "it refuses this feeder; ask its operator to admit the key " + ours;
                    case WireRecord.Goodbye.PROTOCOL -> "it says that this feeder broke the protocol";
                    default -> "it said goodbye for a reason that version 1 does not know (" + goodbye.reason() + ")";
                };
        return new Dismissal(why, goodbye.retryAfterSeconds(), false);
    }

    static Dismissal of(WireRecord.Redirect redirect) {
        return new Dismissal("it asked this feeder to go elsewhere", redirect.retryAfterSeconds(), true);
    }

    static Dismissal of(WireRecord.Welcome welcome) {
        return new Dismissal("it chose version " + welcome.version() + ": " + NO_VERSION_1, 0, false);
    }

    long waitMillis() {
        return waitMillis;
    }

    /** Whether another relay should stand in at once. */
    boolean sendsAway() {
        return redirected || waitMillis > LONG_WAIT_MILLIS;
    }
}

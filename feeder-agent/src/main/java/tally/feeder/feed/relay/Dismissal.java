package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.WireRecord;

/** A relay ended the session on purpose, and may have said how long to stay away. */
@SuppressWarnings("serial") // It is never serialised.
final class Dismissal extends ProblemException {
    private final long waitMillis;

    Dismissal(Problem why, long retryAfterSeconds) {
        super(why);
        waitMillis =
                Math.min(Timers.MAX_ASKED_WAIT_MILLIS, retryAfterSeconds * SECOND) + Timers.ASKED_WAIT_MARGIN_MILLIS;
    }

    static Dismissal of(WireRecord.Goodbye goodbye, PublicKey ours) {
        Problem why =
                switch (goodbye.reason()) {
                    case WireRecord.Goodbye.VERSION -> ProblemKind.NO_VERSION_1.with();
                    case WireRecord.Goodbye.FULL -> ProblemKind.RELAY_FULL.with();
                    case WireRecord.Goodbye.LEAVING -> ProblemKind.RELAY_LEAVING.with();
                    case WireRecord.Goodbye.REFUSED -> ProblemKind.KEY_REFUSED.with(ours);
                    case WireRecord.Goodbye.PROTOCOL -> ProblemKind.PROTOCOL_GOODBYE.with();
                    default -> ProblemKind.UNKNOWN_GOODBYE.with(goodbye.reason());
                };
        return new Dismissal(why, goodbye.retryAfterSeconds());
    }

    long waitMillis() {
        return waitMillis;
    }
}

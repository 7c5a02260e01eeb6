package tally.feeder.sink;

import static tally.feeder.host.Millis.NEVER;
import static tally.feeder.host.Millis.SECOND;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;
import tally.feeder.status.RateLimitedLog;

/** A listener that rests after a failure, such as running out of descriptors, instead of spinning on it. */
final class Acceptor {
    private final Listener listener;
    private final RateLimitedLog log;
    private long restsUntil = NEVER;

    Acceptor(Listener listener, RateLimitedLog log) {
        this.listener = listener;
        this.log = log;
    }

    @Nullable
    Link admit(long now) {
        if (restsUntil != NEVER) {
            if (now < restsUntil) {
                return null;
            }
            restsUntil = NEVER;
            listener.mute(false);
        }
        try {
            return listener.accept();
        } catch (IOException e) {
            log.trouble("cannot accept a connection: " + e.getMessage(), "Trying again every second.");
            restsUntil = now + SECOND;
            listener.mute(true);
            return null;
        }
    }

    long deadline() {
        return restsUntil;
    }
}

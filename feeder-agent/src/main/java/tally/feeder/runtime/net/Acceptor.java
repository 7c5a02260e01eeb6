package tally.feeder.runtime.net;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;

/** A listener that can rest, and does so after a failure such as running out of descriptors. */
public final class Acceptor {
    private final Listener listener;
    private final RateLimitedLog log;
    private long restsUntil = NEVER;

    public Acceptor(Listener listener, RateLimitedLog log) {
        this.listener = listener;
        this.log = log;
    }

    public @Nullable Link accept(long now) {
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
            log.trouble(ProblemKind.CANNOT_ACCEPT.with(Problem.of(e)), "Trying again every second.");
            restUntil(now + SECOND);
            return null;
        }
    }

    public void restUntil(long time) {
        restsUntil = time;
        listener.mute(true);
    }

    public long deadline() {
        return restsUntil;
    }

    public void close() {
        listener.close();
    }
}

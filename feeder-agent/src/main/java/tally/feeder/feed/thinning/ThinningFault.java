package tally.feeder.feed.thinning;

import static tally.feeder.runtime.Millis.MINUTE;

import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.LogOutput;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;

/** Reports thinning that nobody asked for, from its first drop until a minute after its last. */
final class ThinningFault {
    private final Problem problem;
    private final StateLog log;
    private long droppedAt;
    private boolean active;

    ThinningFault(LogOutput output, String subject, Problem problem) {
        this.problem = problem;
        log = new StateLog(subject, new RateLimitedLog(output));
    }

    @Nullable
    Problem problem() {
        return active ? problem : null;
    }

    void noteDrop(long now) {
        droppedAt = now;
        if (!active) {
            active = true;
            log.bad(problem, "The rest is dropped and counted.");
        }
    }

    void poll(long now) {
        log.poll(now);
        if (active && now - droppedAt >= MINUTE) {
            active = false;
            log.good("everything has fitted again for a minute.");
        }
    }
}

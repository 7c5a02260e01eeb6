package tally.feeder.batch;

import static tally.feeder.limit.Millis.MINUTE;

import org.jspecify.annotations.Nullable;
import tally.feeder.problem.LogOutput;
import tally.feeder.problem.Problem;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.problem.StateLog;

/** Thinning that nobody asked for. It is shown from its first drop until a minute after its last. */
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

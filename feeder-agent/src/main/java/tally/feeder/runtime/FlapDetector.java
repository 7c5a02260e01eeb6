package tally.feeder.runtime;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;

/** A condition that begins with three events close together, and ends after ten minutes without one. */
public final class FlapDetector {
    private static final long CALM_MILLIS = 10 * MINUTE;

    private final long burstMillis;
    private long lastAt = LONG_AGO;
    private long beforeLastAt = LONG_AGO;
    private boolean active;

    public FlapDetector(long burstMillis) {
        this.burstMillis = burstMillis;
    }

    public boolean isActive() {
        return active;
    }

    public void noteEvent(long now) {
        active |= now - beforeLastAt <= burstMillis;
        beforeLastAt = lastAt;
        lastAt = now;
    }

    /** Says whether the condition has just ended. */
    public boolean ends(long now) {
        boolean ends = active && now - lastAt >= CALM_MILLIS;
        active &= !ends;
        return ends;
    }

    /** Forgets the events so far, because they were a misreading. */
    public void forget() {
        lastAt = LONG_AGO;
        beforeLastAt = LONG_AGO;
    }
}

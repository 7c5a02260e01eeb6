package tally.feeder.runtime.log;

import org.slf4j.event.Level;

/** Where log lines go. */
public interface LogOutput {
    /** Returns the time on the monotonic clock. */
    long now();

    void log(Level level, String line);
}

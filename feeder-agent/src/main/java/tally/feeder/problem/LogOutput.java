package tally.feeder.problem;

import org.slf4j.event.Level;

/** Where log lines go. */
public interface LogOutput {
    /** The monotonic clock. */
    long now();

    void log(Level level, String line);
}

package tally.feeder.runtime.loop;

/** Anything that takes turns on the event loop. */
public interface Part {
    /** Does a bounded amount of work without blocking, and returns when it next needs a turn. */
    long poll(long now);
}

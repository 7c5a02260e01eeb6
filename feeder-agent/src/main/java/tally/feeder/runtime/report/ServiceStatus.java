package tally.feeder.runtime.report;

import tally.feeder.wire.Geoid;

/** The answer to {@code status}. The components of each kind are its JSON, to which fields may only be added. */
public interface ServiceStatus {
    /** The names are part of the JSON. */
    enum State {
        FEEDING,
        DEGRADED,
        NOT_RUNNING,
        UNKNOWN
    }

    /** All that can be said when nothing answers. */
    record NoReport(State state, String summary) implements ServiceStatus {}

    State state();

    /** Returns one line for a person, which systemd's status and the journal show too. */
    String summary();

    default boolean isFeeding() {
        return state() == State.FEEDING;
    }

    /** Returns the status for a person to read. */
    default String text(Geoid geoid) {
        return new TextPage().hanging("", 0, summary()).toString();
    }

    default void addTo(Metrics metrics) {}
}

package tally.feeder.archive.query;

import java.io.IOException;

/** Where the flights go when they have ended. */
public interface FlightOutput {
    /**
     * Returns whether it draws the tracks. It then gets each flight as soon as that has ended, and none without a
     * position.
     */
    default boolean drawsTracks() {
        return false;
    }

    /**
     * Takes the flights in the order of first hearing. Those that could not be placed for a question of nearness come
     * last.
     */
    void accept(Flight flight) throws IOException;

    default void finish() throws IOException {}
}

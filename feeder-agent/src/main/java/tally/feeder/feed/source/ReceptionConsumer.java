package tally.feeder.feed.source;

import tally.feeder.beast.Reception;

/** Where a source's receptions go. */
public interface ReceptionConsumer {
    void add(Reception heard, long now);

    /** Counters from here on cannot be compared with those before. */
    void beginEpoch(long now);
}

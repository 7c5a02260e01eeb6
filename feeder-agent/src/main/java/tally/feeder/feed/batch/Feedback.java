package tally.feeder.feed.batch;

/**
 * All that flows back from the relays to the sealer. The relays fill the same object again in each turn, so that a
 * turn allocates nothing. Nobody else may write to it.
 */
public final class Feedback {
    /** When the relays next need a turn. */
    public long deadline;

    /** How many times each new batch will cross the uplink. */
    public int plannedRelays;

    /** The bytes a second that the widest uplink carries, or 0 unless all are too narrow. */
    public long uplinkRate;

    /** The oldest batch that must be kept even when it is no longer fresh. */
    public long keepFrom;

    /** The oldest batch that some relay may not have read. */
    public long unreadFrom;

    /** All the bytes that have crossed the uplink since the start, with TCP/IP. */
    public long chargedBytes;

    /** What the batches that wait to be written will cost. */
    public long owedBytes;
}

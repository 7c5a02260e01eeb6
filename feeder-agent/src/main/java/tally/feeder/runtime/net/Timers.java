package tally.feeder.runtime.net;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

/** Every timer of a session and of delivery, each with its reason. */
public final class Timers {
    // The protocol fixes the following timers.

    /** This is long enough for Linux to repeat a SYN three times. */
    public static final long CONNECT_TIMEOUT_MILLIS = 10 * SECOND;

    /** A session may take this long from its first byte to Welcome, so that a peer that trickles holds nobody up. */
    public static final long OPENING_TIMEOUT_MILLIS = 15 * SECOND;

    /** The kernel must take one message within this time. */
    public static final long SEND_TIMEOUT_MILLIS = 30 * SECOND;

    /**
     * A heartbeat is sent after this long without sending, so that the peer can tell an empty sky from a dead
     * connection.
     */
    public static final long HEARTBEAT_MILLIS = 30 * SECOND;

    /** A peer is left when it has missed four heartbeats. */
    public static final long SILENCE_TIMEOUT_MILLIS = 120 * SECOND;

    /** A relay is behind while a batch this old is not sent. */
    public static final long BEHIND_MILLIS = 5 * SECOND;

    /** Relays show whatever arrives as live aircraft, so nothing older is written to them. */
    public static final long MAX_BATCH_AGE_MILLIS = 30 * SECOND;

    /** A batch that is this old and still on its way is taken back, because a relay would show it as live. */
    public static final long MAX_IN_FLIGHT_AGE_MILLIS = 40 * SECOND;

    /** With bytes outstanding and none acknowledged for this long, a second connection is dialled beside the first. */
    public static final long STALLED_MILLIS = 5 * SECOND;

    /**
     * A connection that stalls for this long is reset. TCP then retransmits so rarely that a new connection is always
     * sooner.
     */
    public static final long STALL_TIMEOUT_MILLIS = 30 * SECOND;

    /** What a relay's kernel acknowledged this shortly before a session failed may not have been read. */
    public static final long UNREAD_MILLIS = 5 * SECOND;

    /** A session that has been open and acknowledging for this long has worked. */
    public static final long WORKED_MILLIS = 2 * SECOND;

    /** A session that the relay itself ends within this time counts as a refusal, even if it has worked. */
    public static final long REFUSAL_MILLIS = 10 * SECOND;

    /** For this long after a session that worked, the fault is probably short. */
    public static final long RECENT_MILLIS = MINUTE;

    /**
     * Tries are at most this far apart soon after a session that worked, so that a short fault cannot outlast the
     * backlog.
     */
    public static final long MAX_RECENT_WAIT_MILLIS = 4 * SECOND;

    /** Tries are at most this far apart while the relay cannot be reached. With the jitter that makes a minute. */
    public static final long MAX_UNREACHABLE_WAIT_MILLIS = 40 * SECOND;

    /** Tries are at most this far apart while the relay answers and refuses this feeder. */
    public static final long MAX_REFUSED_WAIT_MILLIS = 300 * SECOND;

    /** No relay can send a feeder away for good. */
    public static final long MAX_ASKED_WAIT_MILLIS = DAY;

    /** A relay that is unreachable for this long, or asks for a longer wait, gets a stand-in. */
    public static final long AWAY_MILLIS = 10 * MINUTE;

    /** A relay whose session has lasted this long no longer needs a stand-in. */
    public static final long STEADY_MILLIS = MINUTE;

    // The remaining timers are this program's own choice.

    /** This is above the resolver's own limit with two servers. */
    public static final long LOOKUP_TIMEOUT_MILLIS = 30 * SECOND;

    /**
     * A turn's time is read at its start, so without this margin the feeder could return a moment sooner than it was
     * asked to.
     */
    public static final long ASKED_WAIT_MARGIN_MILLIS = 100;
    /**
     * A relay states its limit right after Welcome. A relay that has not done so within this time no longer archives.
     */
    public static final long OFFER_TIMEOUT_MILLIS = 15 * SECOND;
    /** A relay that has never archived is waited for less long, because the earliest relays state no limit at all. */
    public static final long FIRST_OFFER_TIMEOUT_MILLIS = 3 * SECOND;

    /** A peer that has missed two heartbeats is shown as silent, long before it is given up. */
    public static final long SILENT_MILLIS = 2 * HEARTBEAT_MILLIS + 5 * SECOND;

    /**
     * A relay has caught up below this lag. It is lower than the mark for being behind, so that the state does not
     * change every second.
     */
    public static final long CAUGHT_UP_MILLIS = 3 * SECOND;

    /**
     * An uplink is narrow if it is this far behind and still falling back, which is just before batches would expire.
     * Any sooner, it could be an uplink whose queue somebody else is filling, and which goes on to carry everything.
     */
    public static final long NARROW_MILLIS = 26 * SECOND;
    /** A relay that lacks nothing older than the last batch has a live picture. */
    public static final long LIVE_MILLIS = 1100;
    /** This much more lag than an uplink's least shows that a queue is forming. */
    public static final long QUEUE_MILLIS = 1500;
    /** If a relay falls behind with no acknowledgement for this long, the uplink is more likely down than slow. */
    public static final long PROBABLY_DOWN_MILLIS = 4 * SECOND;

    /**
     * An acknowledgement does not wake the loop, so the feeder looks for one that it needs. It looks after this long
     * at first.
     */
    public static final long MIN_CHECK_MILLIS = 10;

    /** The feeder looks for an acknowledgement that it needs at least this often. */
    public static final long MAX_CHECK_MILLIS = 500;

    private Timers() {}
}

package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.feed.thinning.UplinkCost;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Connection;

/** Counts all that one connection puts on a metered uplink, in both directions. */
final class ConnectionMeter {
    /** A dial costs a name lookup, and the segments that open and close a connection or the SYNs that try to. */
    static final int DIAL_BYTES = 700;

    /** This is several times what a relay's heartbeats and hints take. */
    private static final int MAX_READ_PER_SECOND = 20;

    private static final int MAX_READ_BURST = 16 * 1024;
    /** The kernel may have taken in this much from a flooding relay, beyond what was read. */
    private static final int UNREAD_BYTES = 128 * 1024;

    private static final int IPV6_EXTRA_HEADER_BYTES = 20;

    private final Uplink uplink;
    private final Link link;
    private final int extraHeaderBytes;
    private final TokenBucket readable;
    private long written;
    private long read;
    private int retransmissions;
    private long segmentBytes;

    ConnectionMeter(Uplink uplink, Link link, long now) {
        this.uplink = uplink;
        this.link = link;
        extraHeaderBytes = link.peer().contains(":") ? IPV6_EXTRA_HEADER_BYTES : 0;
        readable = new TokenBucket(MAX_READ_PER_SECOND, MAX_READ_BURST, now);
    }

    /** Charges what has crossed since the last call. */
    void update(Connection connection, long now) {
        if (!uplink.isMetered()) {
            return;
        }
        long sent = connection.bytesWritten() - written;
        long received = connection.bytesRead() - read;
        int repeated = link.retransmissions() - retransmissions;
        written += sent;
        read += received;
        retransmissions += repeated;
        long repeatedBytes = repeated * (segmentBytes + UplinkCost.HEADER_BYTES + extraHeaderBytes);
        segmentBytes = sent > 0 ? Math.min(UplinkCost.SEGMENT_BYTES, sent) : segmentBytes;
        readable.charge(received, now);
        uplink.charge(cost(sent) + cost(received) + repeatedBytes);
    }

    /** Ends the session with a relay that floods, because a relay must not be able to spend the owner's budget. */
    void requireQuietRelay(long now) throws Dismissal {
        if (readable.available(now) < 0) {
            uplink.charge(UNREAD_BYTES);
            throw new Dismissal(ProblemKind.RELAY_FLOODS.with(), DAY / SECOND);
        }
    }

    private long cost(long bytes) {
        long withIpv4 = UplinkCost.ofMessage(bytes);
        return withIpv4 + (withIpv4 - bytes) * extraHeaderBytes / UplinkCost.HEADER_BYTES;
    }
}

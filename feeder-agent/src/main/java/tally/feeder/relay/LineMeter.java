package tally.feeder.relay;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.batch.Budget;
import tally.feeder.batch.LineCost;
import tally.feeder.limit.TokenBucket;
import tally.feeder.loop.Link;
import tally.feeder.net.Connection;
import tally.feeder.problem.ProblemKind;

/** Charges the budget for all that one connection puts on the line, in both directions. */
final class LineMeter {
    /** A name lookup, and the segments that open and close a connection or the SYNs that try to. */
    static final int DIAL_BYTES = 700;

    /** Several times what a relay's heartbeats and hints take. */
    private static final int MAX_READ_PER_SECOND = 20;

    private static final int MAX_READ_BURST = 16 * 1024;
    /** What the kernel may have taken in from a flooding relay, and nobody has read. */
    private static final int UNREAD_BYTES = 128 * 1024;

    private static final int IPV6_EXTRA_HEADER_BYTES = 20;

    private final Budget budget;
    private final Link link;
    private final int extraHeaderBytes;
    private final TokenBucket readable;
    private long written;
    private long read;
    private int retransmissions;
    private long segmentBytes;

    LineMeter(Budget budget, Link link, long now) {
        this.budget = budget;
        this.link = link;
        extraHeaderBytes = link.peer().contains(":") ? IPV6_EXTRA_HEADER_BYTES : 0;
        readable = new TokenBucket(MAX_READ_PER_SECOND, MAX_READ_BURST, now);
    }

    /** Charges what has crossed since the last call. */
    void update(Connection connection, long now) {
        if (!budget.isSet()) {
            return;
        }
        long sent = connection.bytesWritten() - written;
        long received = connection.bytesRead() - read;
        int repeated = link.retransmissions() - retransmissions;
        written += sent;
        read += received;
        retransmissions += repeated;
        long repeatedBytes = repeated * (segmentBytes + LineCost.HEADER_BYTES + extraHeaderBytes);
        segmentBytes = sent > 0 ? Math.min(LineCost.SEGMENT_BYTES, sent) : segmentBytes;
        readable.charge(received, now);
        budget.charge(cost(sent) + cost(received) + repeatedBytes, now);
    }

    /** A relay must not be able to spend the owner's budget. */
    void requireQuietRelay(long now) throws Dismissal {
        if (readable.available(now) < 0) {
            budget.charge(UNREAD_BYTES, now);
            throw new Dismissal(ProblemKind.RELAY_FLOODS.with(), DAY / SECOND);
        }
    }

    long outOfDebtAt() {
        return budget.outOfDebtAt();
    }

    private long cost(long bytes) {
        long withIpv4 = LineCost.ofMessage(bytes);
        return withIpv4 + (withIpv4 - bytes) * extraHeaderBytes / LineCost.HEADER_BYTES;
    }
}

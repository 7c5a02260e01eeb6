package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import tally.feeder.limit.Timers;
import tally.feeder.net.Phase;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** Writes one relay's batches into one open session, as fast as the relay's limit and the budget allow. */
final class Delivery {
    /** Bounds one turn while a backlog drains. */
    private static final int MAX_BATCHES_PER_TURN = 8;

    private final RelayContext context;
    private final Session session;
    private final Cursor cursor;
    private final Pacer pacer;
    private final Consumer<ByteBuffer> nextBatch;
    private final long openedAt;
    private final boolean named;

    private byte[] sentInfo = new byte[0];

    Delivery(RelayContext context, Session session, Cursor cursor, boolean named, long now) {
        this.named = named;
        this.context = context;
        this.session = session;
        this.cursor = cursor;
        pacer = new Pacer(context.ceiling(), now);
        nextBatch = cursor::copyNext;
        openedAt = now;
        context.issuer().issue(now);
    }

    Session session() {
        return session;
    }

    long openedAt() {
        return openedAt;
    }

    /** How long the session has been open and acknowledging. */
    long workedMillis() {
        return session.acknowledgedAt() - openedAt;
    }

    /** When a second connection is due unless something is acknowledged first, or NEVER. */
    long stalledAt() {
        return session.isOutstanding() ? session.acknowledgedAt() + Timers.STALLED_MILLIS : NEVER;
    }

    /** One turn. With {@code last}, it hangs up once all is acknowledged. After an exception it can only be closed. */
    long poll(boolean last, long now) throws IOException {
        try {
            session.receive(now);
        } finally {
            cursor.acknowledge(session.bytesSent(), now);
        }
        WireRecord.RateLimit limit = session.limit();
        if (limit != null) {
            cursor.setArchives(named && limit.burst() >= Wire.ARCHIVING_BURST);
            pacer.limit(limit, cursor.archives(), now);
        } else if (now >= openedAt + Timers.OFFER_TIMEOUT_MILLIS) {
            cursor.setArchives(false);
        }
        long deadline = write(now);
        if (last && !cursor.hasNext() && session.phase() == Phase.OPEN) {
            if (session.isOutstanding()) {
                deadline = now + Timers.MIN_CHECK_MILLIS;
            } else {
                session.endOutput();
            }
        }
        deadline = Math.min(deadline, session.endTurn(now));
        if (!cursor.archives() && now - Timers.MAX_IN_FLIGHT_AGE_MILLIS >= cursor.inFlightSealedAt()) {
            throw ProblemKind.TOO_SLOW.with().exception();
        }
        return deadline;
    }

    void close(long now) {
        session.close(now);
        cursor.rewind(now);
    }

    /** Returns when to come back, or NEVER if only a new batch or room on the link would help. */
    private long write(long now) throws IOException {
        WireRecord.Info info = context.issuer().current();
        for (int sent = 0; session.flush(now); sent++) {
            if (info.signed() != sentInfo) {
                sentInfo = info.signed();
                session.send(info, now);
            } else if (!cursor.hasNext()) {
                return NEVER;
            } else if (!cursor.isNextFresh() && session.limit() == null) {
                // The relay archived in its last session, and has not yet said that it still does.
                return openedAt + Timers.OFFER_TIMEOUT_MILLIS;
            } else if (now < context.budget().outOfDebtAt()) {
                return context.budget().outOfDebtAt();
            } else if (!pacer.allowsInFlight(cursor.bytesInFlight() + cursor.nextLength())) {
                long waited = now - cursor.inFlightWrittenAt();
                return now + Math.max(Timers.MIN_CHECK_MILLIS, Math.min(Timers.MAX_CHECK_MILLIS, waited / 4));
            } else if (sent < MAX_BATCHES_PER_TURN && pacer.tryTake(cursor.nextLength(), now)) {
                cursor.advance(session.sendBatch(cursor.nextLength(), nextBatch, now), now);
            } else {
                return pacer.availableAt(cursor.nextLength());
            }
        }
        return NEVER;
    }
}

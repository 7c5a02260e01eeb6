package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.net.SessionPhase;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** Writes one relay's batches into one open session, as fast as the relay's limit and the budget allow. */
final class Delivery {
    /** This limit keeps one turn short while a backlog drains. */
    private static final int MAX_BATCHES_PER_TURN = 8;

    private final RelayContext context;
    private final Uplink uplink;
    private final Session session;
    private final BacklogCursor cursor;
    private final Pacer pacer;
    private final UplinkGauge gauge;
    private final Consumer<ByteBuffer> nextBatch;
    private final long openedAt;
    private final boolean named;
    private final long offerDueAt;

    private byte[] sentInfo = new byte[0];

    Delivery(
            RelayContext context,
            Uplink uplink,
            Session session,
            BacklogCursor cursor,
            UplinkGauge gauge,
            boolean named,
            long now) {
        this.gauge = gauge;
        this.uplink = uplink;
        this.named = named;
        this.context = context;
        this.session = session;
        this.cursor = cursor;
        pacer = new Pacer(context.ceiling(), now);
        nextBatch = cursor::copyNext;
        openedAt = now;
        offerDueAt = now + (cursor.archives() ? Timers.OFFER_TIMEOUT_MILLIS : Timers.FIRST_OFFER_TIMEOUT_MILLIS);
        takeOffer(now);
        context.issuer().issue(now);
    }

    Session session() {
        return session;
    }

    long openedAt() {
        return openedAt;
    }

    /** Returns how long the session has been open and acknowledging. */
    long workedMillis() {
        return session.acknowledgedAt() - openedAt;
    }

    /** Returns when a second connection is due unless something is acknowledged first, or NEVER. */
    long stalledAt() {
        return session.isOutstanding() ? session.acknowledgedAt() + Timers.STALLED_MILLIS : NEVER;
    }

    /**
     * Takes one turn. With {@code last}, it hangs up once everything is acknowledged. After an exception the delivery
     * can only be closed.
     */
    long poll(boolean last, long now) throws IOException {
        try {
            session.receive(now);
        } finally {
            cursor.acknowledge(session.bytesSent(), now);
        }
        takeOffer(now);
        long deadline = write(now);
        trackPace(now);
        if (last && !cursor.hasNext() && session.phase() == SessionPhase.OPEN) {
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

    /** Shows the gauge what the uplink has carried. A stall or a spent budget says nothing about its width. */
    void gaugeUplink(long now) {
        if (now >= stalledAt() || now < uplink.pausedUntil()) {
            gauge.forget();
        } else {
            gauge.update(session.bytesSent(), context.backlog().streamBytes(), uplink.thinnedOutBytes(), cursor, now);
        }
    }

    void close(long now) {
        session.close(now);
        cursor.rewind(now);
    }

    private void trackPace(long now) {
        pacer.track(session.bytesQueued(), session.bytesSent(), now);
    }

    private void takeOffer(long now) {
        WireRecord.RateLimit limit = session.limit();
        if (limit != null) {
            cursor.setArchives(named && limit.burst() >= Wire.ARCHIVING_BURST);
            pacer.limit(limit, cursor.archives());
        } else if (now >= offerDueAt) {
            cursor.setArchives(false);
        }
    }

    /** Returns when to come back, or NEVER if only a new batch or room on the link would help. */
    private long write(long now) throws IOException {
        WireRecord.Info info = context.issuer().current();
        for (int sent = 0; session.flush(now); sent++) {
            trackPace(now);
            if (info.signed() != sentInfo) {
                sentInfo = info.signed();
                session.send(info, now);
            } else if (!cursor.hasNext()) {
                return NEVER;
            } else if (!cursor.isNextFresh() && session.limit() == null) {
                // The relay has not yet said in this session that it archives.
                return offerDueAt;
            } else if (now < uplink.pausedUntil()) {
                return uplink.pausedUntil();
            } else if (!pacer.hasRoomInFlightFor(cursor.nextLength())) {
                long waited = now - cursor.inFlightWrittenAt();
                return now + Math.max(Timers.MIN_CHECK_MILLIS, Math.min(Timers.MAX_CHECK_MILLIS, waited / 4));
            } else if (sent < MAX_BATCHES_PER_TURN && now >= pacer.availableAt(cursor.nextLength())) {
                cursor.advance(session.sendBatch(cursor.nextLength(), nextBatch, now), now);
            } else {
                return pacer.availableAt(cursor.nextLength());
            }
        }
        return NEVER;
    }
}

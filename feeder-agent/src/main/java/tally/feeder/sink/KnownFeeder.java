package tally.feeder.sink;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.ProtocolException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.store.ResumePoint;
import tally.feeder.runtime.Millis;
import tally.feeder.runtime.RateMeter;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.sink.live.Arrival;
import tally.feeder.sink.live.LagEstimate;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.MultilaterationUse;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/** What the sink knows of one feeder, across its sessions. */
public final class KnownFeeder {
    /** This is far more than a synchronised clock is ever off, and enough to matter to an archive. */
    private static final long MAX_CLOCK_ERROR_MILLIS = 10 * SECOND;

    private record InfoTime(long offset, long aheadMillis, long at) {}

    private final PublicKey key;
    private final Host host;
    private final ChainTracker chains = new ChainTracker();
    private final RateMeter rate;
    private final RateLimitedLog faultLog;

    private @Nullable String address;
    // These fields come from the latest receiver info. No more of it is kept, since the feeder chooses its size.
    private @Nullable Place place;
    private @Nullable String software;
    private int clock;
    // A session's first info and its latest one wait here for the next new batch, which says to which boot they belong.
    private @Nullable InfoTime opening;
    private @Nullable InfoTime later;

    private boolean onCurrentKey;
    private int sessions;
    private long lastSeenWall;
    private long batchAt = LONG_AGO;
    private long receptionAt;
    private long lagMillis;
    private @Nullable Long clockErrorMillis;
    private long receptions;
    private long dropped;
    private @Nullable ProblemKind loggedKind;

    public KnownFeeder(PublicKey key, Host host, RateLimitedLog faultLog) {
        this.key = key;
        this.host = host;
        this.faultLog = faultLog;
        receptionAt = host.now();
        rate = new RateMeter(receptionAt);
    }

    /** Counts a new session, and returns whether it is the only one. */
    boolean opened(String from, boolean underOldKey) {
        address = from;
        onCurrentKey = !underOldKey;
        return sessions++ == 0;
    }

    /** Counts the end of a session, and returns whether it was the last one. */
    boolean closed() {
        sessions = Math.max(0, sessions - 1);
        return sessions == 0;
    }

    void seen() {
        lastSeenWall = host.wallMillis();
    }

    void resume(ResumePoint end) {
        chains.resume(end.heads());
        lastSeenWall = lastSeenWall == 0 ? end.writtenMillis() : lastSeenWall;
    }

    public void describedAs(ReceiverInfo info, boolean firstOfSession) {
        place = info.place();
        software = Format.printable(info.software());
        clock = info.clock();
        long now = host.now();
        InfoTime time = new InfoTime(now - info.issuedMillis(), info.issuedMillis() - host.wallMillis(), now);
        opening = firstOfSession ? time : opening;
        later = firstOfSession ? null : time;
    }

    /** Takes a batch, and returns null if it is a duplicate. */
    @Nullable
    public Arrival add(VerifiedBatch batch, Supplier<String> subject) throws ProtocolException {
        // The clock is read afresh, because a pause in the middle of a turn would make this batch look early.
        long now = host.now();
        boolean wasCloned = chains.isCloned(now);
        long missingBefore = chains.missing();
        if (!chains.extend(batch, now)) {
            return null;
        }
        if (chains.missing() > missingBefore) {
            faultLog.trouble(
                    subject.get(),
                    ProblemKind.GAP.with(Format.count(chains.missing() - missingBefore), batch.sequence()),
                    "They are counted.");
        }
        if (!wasCloned && chains.isCloned(now)) {
            faultLog.trouble(subject.get(), ProblemKind.CLONED.with(), "Both are served.");
        }
        LagEstimate lag = chains.lagOf(batch.boot());
        if (opening != null) {
            lag.sessionBegins(opening.offset(), opening.aheadMillis(), opening.at());
        } else if (later != null) {
            lag.infoFollows(later.offset(), later.aheadMillis());
        }
        opening = null;
        later = null;
        Arrival arrival = lag.add(batch, new ReceptionAges(batch, clock), host.wallMillis(), now);
        lagMillis = arrival.lagMillis();
        clockErrorMillis = lag.clockErrorMillis(host.wallMillis(), now);
        batchAt = now;
        receptionAt = batch.count() > 0 ? now : receptionAt;
        receptions += batch.count();
        dropped += batch.dropped();
        return arrival;
    }

    boolean isLate(long now) {
        return lagMillis > Arrival.LATE_MILLIS && now - batchAt < MINUTE;
    }

    long missing() {
        return chains.missing();
    }

    /** Logs a new problem. Call it every few seconds. */
    void review(SinkSettings settings, Supplier<String> subject, long now) {
        rate.sample(receptions, now);
        Problem problem = sessions > 0 ? problem(settings, now) : null;
        if (problem != null && problem.kind() != ProblemKind.CLONED && problem.kind() != loggedKind) {
            faultLog.trouble(subject.get(), problem, "");
        }
        loggedKind = problem == null ? null : problem.kind();
    }

    /** {@code rotating} says that the sink still answers under an old key. */
    public KnownFeederStatus status(SinkSettings settings, boolean connected, boolean rotating, long now) {
        KnownFeederStatus.State state = KnownFeederStatus.State.AWAY;
        if (connected) {
            state = isLate(now)
                    ? KnownFeederStatus.State.LATE
                    : now - batchAt < MINUTE ? KnownFeederStatus.State.FEEDING : KnownFeederStatus.State.QUIET;
        }
        return new KnownFeederStatus(
                key,
                settings.nameOf(key).isEmpty() ? null : settings.nameOf(key),
                settings.listed().containsKey(key),
                state,
                address,
                receptions,
                rate.perSecond(receptions, now),
                dropped,
                chains.missing(),
                place,
                software == null ? null : ClockClass.labelOf(clock),
                software,
                rotating && !onCurrentKey,
                chains.isCloned(now),
                clockErrorMillis == null ? null : Long.valueOf(Millis.toSeconds(lagMillis)),
                clockErrorMillis == null ? null : Long.valueOf(Math.round((double) clockErrorMillis / SECOND)),
                lastSeenWall == 0 ? null : Long.valueOf(lastSeenWall),
                connected ? problem(settings, now) : null,
                software == null ? null : MultilaterationUse.of(place, clock));
    }

    /** Returns the gravest problem, or null. */
    private @Nullable Problem problem(SinkSettings settings, long now) {
        if (now - receptionAt >= settings.quietLimitMillis()) {
            return ProblemKind.NO_RECEPTIONS.with(Format.duration(settings.quietLimitMillis()));
        } else if (isLate(now)) {
            return ProblemKind.LATE.with();
        } else if (chains.isCloned(now)) {
            return ProblemKind.CLONED.with();
        }
        return clockErrorMillis != null && Math.abs(clockErrorMillis) > MAX_CLOCK_ERROR_MILLIS
                ? ProblemKind.WRONG_CLOCK.with()
                : null;
    }
}

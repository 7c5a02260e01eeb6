package tally.feeder.sink;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.net.ProtocolException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveEnd;
import tally.feeder.limit.Millis;
import tally.feeder.limit.RateMeter;
import tally.feeder.loop.Host;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/** What the sink knows of one feeder, across its sessions. */
final class KnownFeeder {
    /** Far more than a synchronised clock is ever off, and enough to matter to an archive. */
    private static final long MAX_CLOCK_ERROR_MILLIS = 10 * SECOND;

    private final PublicKey key;
    private final Host host;
    private final ChainTracker chains = new ChainTracker();
    private final RateMeter rate;
    private final RateLimitedLog faultLog;

    private @Nullable String address;
    // Of its latest receiver info. No more of it is kept, since its size is the feeder's choice.
    private @Nullable Place place;
    private @Nullable String software;
    private int clock;
    /** The offset of a session's first info, until that session's first new batch. */
    private @Nullable Long infoOffset;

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

    KnownFeeder(PublicKey key, Host host, RateLimitedLog faultLog) {
        this.key = key;
        this.host = host;
        this.faultLog = faultLog;
        receptionAt = host.now();
        rate = new RateMeter(receptionAt);
    }

    /** Returns whether it is the only session. */
    boolean opened(String from, boolean underOldKey) {
        address = from;
        onCurrentKey = !underOldKey;
        return sessions++ == 0;
    }

    /** Returns whether it was the last. */
    boolean closed() {
        sessions = Math.max(0, sessions - 1);
        return sessions == 0;
    }

    void seen() {
        lastSeenWall = host.wallMillis();
    }

    void resume(ArchiveEnd end) {
        chains.resume(end.heads());
        lastSeenWall = lastSeenWall == 0 ? end.writtenMillis() : lastSeenWall;
    }

    void describedAs(ReceiverInfo info, boolean firstOfSession) {
        place = info.place();
        software = Format.printable(info.software());
        clock = info.clock();
        if (firstOfSession) {
            infoOffset = host.now() - info.issuedMillis();
        }
    }

    /** Null for a duplicate. */
    @Nullable
    Arrival add(VerifiedBatch batch, Supplier<String> subject) throws ProtocolException {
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
        if (infoOffset != null) {
            lag.sessionBegins(infoOffset, now);
            infoOffset = null;
        }
        ReceptionAges ages = new ReceptionAges(batch, clock);
        lagMillis = lag.add(batch, ages, now);
        clockErrorMillis = lag.clockErrorMillis(host.wallMillis(), now);
        batchAt = now;
        receptionAt = batch.count() > 0 ? now : receptionAt;
        receptions += batch.count();
        dropped += batch.dropped();
        return new Arrival(batch, ages, lagMillis);
    }

    boolean isLate(long now) {
        return lagMillis > Arrival.LATE_MILLIS && now - batchAt < MINUTE;
    }

    long missing() {
        return chains.missing();
    }

    /** Call it every few seconds. */
    void review(SinkSettings settings, Supplier<String> subject, long now) {
        rate.sample(receptions, now);
        Problem problem = sessions > 0 ? problem(settings, now) : null;
        if (problem != null && problem.kind() != ProblemKind.CLONED && problem.kind() != loggedKind) {
            faultLog.trouble(subject.get(), problem, "");
        }
        loggedKind = problem == null ? null : problem.kind();
    }

    /** {@code rotating} says that the sink still answers under an old key. */
    KnownFeederStatus status(SinkSettings settings, boolean connected, boolean rotating, long now) {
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
                connected ? problem(settings, now) : null);
    }

    /** The gravest. */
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

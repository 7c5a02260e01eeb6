package tally.feeder.sink;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;

import java.net.ProtocolException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.RateMeter;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** What the sink knows of one feeder, across its sessions. */
final class KnownFeeder {
    private final PublicKey key;
    private final ChainTracker chains = new ChainTracker();
    private final RateMeter rate;
    private final RateLimitedLog faultLog;

    private @Nullable String address;
    private @Nullable ReceiverInfo info;
    private boolean oldKey;
    private int sessions;
    private long batchAt = LONG_AGO;
    private long receptions;
    private long dropped;
    private long missing;

    KnownFeeder(PublicKey key, RateLimitedLog faultLog, long now) {
        this.key = key;
        this.faultLog = faultLog;
        rate = new RateMeter(now);
    }

    /** Returns whether it is the only session. */
    boolean opened(String from, boolean underOldKey) {
        address = from;
        oldKey = underOldKey;
        return sessions++ == 0;
    }

    /** Returns whether it was the last. */
    boolean closed() {
        sessions = Math.max(0, sessions - 1);
        return sessions == 0;
    }

    void describedAs(ReceiverInfo newest) {
        info = newest;
    }

    /** Returns false for a duplicate. */
    boolean add(VerifiedBatch batch, Supplier<String> subject, long now) throws ProtocolException {
        boolean wasCloned = chains.isCloned(now);
        if (!chains.extend(batch, now)) {
            return false;
        }
        if (chains.gap() > 0) {
            missing += Math.min(chains.gap(), Integer.MAX_VALUE);
            faultLog.trouble(
                    subject.get(),
                    ProblemKind.GAP.with(Format.count(chains.gap()), batch.sequence()),
                    "They are counted.");
        }
        if (!wasCloned && chains.isCloned(now)) {
            faultLog.trouble(subject.get(), ProblemKind.CLONED.with(), "Both are served.");
        }
        batchAt = now;
        receptions += batch.count();
        dropped += batch.dropped();
        return true;
    }

    long missing() {
        return missing;
    }

    void sampleRate(long now) {
        rate.sample(receptions, now);
    }

    KnownFeederStatus status(SinkSettings settings, boolean connected, long now) {
        KnownFeederStatus.State state = !connected
                ? KnownFeederStatus.State.AWAY
                : now - batchAt < MINUTE ? KnownFeederStatus.State.FEEDING : KnownFeederStatus.State.QUIET;
        return new KnownFeederStatus(
                key,
                settings.nameOf(key).isEmpty() ? null : settings.nameOf(key),
                settings.listed().containsKey(key),
                state,
                address,
                receptions,
                rate.perSecond(receptions, now),
                dropped,
                missing,
                info == null ? null : info.place(),
                info == null ? null : ClockClass.labelOf(info.clock()),
                info == null ? null : Format.printable(info.software()),
                oldKey,
                chains.isCloned(now));
    }
}

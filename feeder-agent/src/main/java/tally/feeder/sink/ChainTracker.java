package tally.feeder.sink;

import java.net.ProtocolException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.host.Host;
import tally.feeder.limit.BoundedMap;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Passes each verified batch on once, and keeps the sink's counts and its log of feeders. */
public final class ChainTracker {
    private final Host host;
    private final Consumer<VerifiedBatch> delivery;
    private final Map<PublicKey, Account> accounts = new BoundedMap<>(SinkSettings.MAX_KEYS);

    /** Anybody can make up keys, so those that are not listed share one allowance of lines. */
    private final RateLimitedLog strangers;

    private final Predicate<PublicKey> listed;
    private long batches;
    private long receptions;
    private long duplicates;
    private long missing;

    private record Account(Chains chains, RateLimitedLog log) {}

    ChainTracker(Host host, Predicate<PublicKey> listed, Consumer<VerifiedBatch> delivery) {
        this.host = host;
        this.listed = listed;
        this.delivery = delivery;
        strangers = new RateLimitedLog(host);
    }

    public long batches() {
        return batches;
    }

    public long receptions() {
        return receptions;
    }

    /** Batches that the chains show to have been sealed, and that never came. */
    public long missing() {
        return missing;
    }

    void enter(VerifiedBatch batch) throws ProtocolException {
        Account account = account(batch.key());
        if (!account.chains().extend(batch)) {
            duplicates++;
            return;
        }
        long gap = account.chains().gap();
        if (gap > 0) {
            missing += Math.min(gap, Integer.MAX_VALUE);
            account.log()
                    .trouble(
                            "feeder " + batch.key(),
                            ProblemKind.GAP.with(Format.count(gap), batch.sequence()),
                            "They are counted.");
        }
        batches++;
        receptions += batch.count();
        delivery.accept(batch);
    }

    RateLimitedLog logOf(@Nullable PublicKey key) {
        return key == null ? strangers : account(key).log();
    }

    void summarise(int connected) {
        host.log(
                Level.INFO,
                connected + " feeders connected. In all: " + Format.count(receptions) + " receptions verified in "
                        + Format.count(batches) + " batches, " + Format.count(duplicates) + " duplicates, "
                        + Format.count(missing) + " batches missing");
    }

    private Account account(PublicKey key) {
        return accounts.computeIfAbsent(
                key, k -> new Account(new Chains(), listed.test(k) ? new RateLimitedLog(host) : strangers));
    }
}

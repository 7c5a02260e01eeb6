package tally.feeder.sink;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.slf4j.event.Level;
import tally.feeder.archive.store.ResumePoint;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.LogOutput;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.sink.live.Arrival;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Every feeder that the sink remembers. It passes each verified batch on once. */
final class FeederRegistry {
    /** All unlisted feeders together may report this many gaps at once, and then one every ten seconds. */
    private static final int MAX_UNLISTED_FAULT_LINES = 1000;

    /** This is four times what eight relays and the longest name of a software take. A longer info is ignored. */
    static final int MAX_INFO_BYTES = 2600;

    private final Host host;
    private final SinkConsumer consumer;
    /** Listed feeders are kept apart, so that no number of strangers makes the sink forget one. */
    private final Map<PublicKey, KnownFeeder> listed = new HashMap<>();

    private final Map<PublicKey, KnownFeeder> unlisted = new BoundedMap<>(SinkSettings.MAX_KEYS);
    private final Map<PublicKey, StateLog> sessionLogs = new HashMap<>();
    /** Anybody can make up keys, so the comings and goings of unlisted ones share one allowance of lines. */
    private final RateLimitedLog unlistedLog;

    private final RateLimitedLog refusals;
    private final TokenBucket unlistedFaultLines;
    private SinkSettings settings;
    private long batches;
    private long receptions;
    private long duplicates;
    /** Batches that the chains show to have been sealed, and that never came. */
    private long missing;

    FeederRegistry(Host host, SinkSettings settings, SinkConsumer consumer) {
        this.host = host;
        this.settings = settings;
        this.consumer = consumer;
        unlistedLog = new RateLimitedLog(host);
        refusals = new RateLimitedLog(host);
        unlistedFaultLines = new TokenBucket(1, 10 * MAX_UNLISTED_FAULT_LINES, host.now());
    }

    SinkSettings settings() {
        return settings;
    }

    void apply(SinkSettings changed) {
        sessionLogs.keySet().removeIf(key -> !settings.nameOf(key).equals(changed.nameOf(key)));
        settings = changed;
        for (PublicKey key : List.copyOf(listed.keySet())) {
            if (!isListed(key)) {
                unlisted.put(key, requireNonNull(listed.remove(key)));
                sessionLogs.remove(key);
            }
        }
    }

    boolean isListed(PublicKey key) {
        return settings.listed().containsKey(key);
    }

    /** No punctuation follows the key, so that it can be copied. */
    String subject(PublicKey key) {
        String name = settings.nameOf(key);
        return "feeder " + (name.isEmpty() ? key + " (no name)" : name);
    }

    /**
     * Logs a session's start. Where a feeder's sessions overlap, only the start of the first and the end of the last
     * are logged.
     */
    void opened(PublicKey key, String address, boolean underOldKey) {
        if (known(key).opened(address, underOldKey)) {
            logSession(key, "connected from " + address + (underOldKey ? ", to the old key." : "."));
        }
    }

    void closed(PublicKey key, Problem why) {
        if (known(key).closed()) {
            logSession(key, "left: " + why);
        }
    }

    private void logSession(PublicKey key, String text) {
        if (isListed(key)) {
            sessionLogs
                    .computeIfAbsent(key, each -> new StateLog(subject(key), new RateLimitedLog(host)))
                    .good(text);
        } else {
            unlistedLog.info(subject(key) + ": " + text);
        }
    }

    /** Returns the log for connections that proved a key and were refused. A scanner's lines must not hide these. */
    RateLimitedLog refusals() {
        return refusals;
    }

    KnownFeeder known(PublicKey key) {
        if (!isListed(key)) {
            return unlisted.computeIfAbsent(key, this::newFeeder);
        }
        return listed.computeIfAbsent(
                key, each -> Objects.requireNonNullElseGet(unlisted.remove(key), () -> newFeeder(key)));
    }

    void add(VerifiedBatch batch) throws ProtocolException {
        KnownFeeder feeder = known(batch.key());
        long missingBefore = feeder.missing();
        Arrival arrival = feeder.add(batch, () -> subject(batch.key()));
        if (arrival != null) {
            missing += feeder.missing() - missingBefore;
            batches++;
            receptions += batch.count();
            consumer.batch(arrival);
        } else {
            duplicates++;
        }
    }

    void add(ReceiverInfo info, byte[] signed, boolean firstOfSession) {
        if (signed.length > MAX_INFO_BYTES) {
            refusals.trouble(
                    subject(info.key()),
                    ProblemKind.INFO_TOO_LONG.with(Format.count(MAX_INFO_BYTES)),
                    "It is ignored.");
            return;
        }
        known(info.key()).describedAs(info, firstOfSession);
        consumer.info(info, signed);
    }

    void resume(ResumePoint end) {
        KnownFeeder feeder = known(end.key());
        long missingBefore = feeder.missing();
        feeder.resume(end);
        missing += feeder.missing() - missingBefore;
    }

    /** Returns whether this feeder's backlog has to wait until the consumer has room for it. */
    boolean mustWait(PublicKey key, long now) {
        return consumer.isBusy() && known(key).isLate(now);
    }

    void review(long now) {
        sessionLogs.values().forEach(log -> log.poll(now));
        listed.forEach((key, feeder) -> feeder.review(settings, () -> subject(key), now));
        unlisted.forEach((key, feeder) -> feeder.review(settings, () -> subject(key), now));
    }

    /** Returns the listed feeders in the order of the settings, and then the others that are connected. */
    List<KnownFeederStatus> statuses(Set<PublicKey> connected, boolean rotating, long now) {
        Set<PublicKey> shown = new LinkedHashSet<>(settings.listed().keySet());
        shown.addAll(connected);
        return shown.stream()
                .map(key -> known(key).status(settings, connected.contains(key), rotating, now))
                .toList();
    }

    String totals() {
        return Format.count(receptions) + " receptions verified in " + Format.count(batches) + " batches, "
                + Format.count(duplicates) + " duplicates, " + Format.count(missing) + " batches missing";
    }

    /** Each feeder has its own lines for gaps, so that none can hide another's. */
    private KnownFeeder newFeeder(PublicKey key) {
        LogOutput output = new LogOutput() {
            @Override
            public long now() {
                return host.now();
            }

            @Override
            public void log(Level level, String line) {
                if (isListed(key) || unlistedFaultLines.tryTake(10, now())) {
                    host.log(level, line);
                }
            }
        };
        return new KnownFeeder(key, host, new RateLimitedLog(output));
    }
}

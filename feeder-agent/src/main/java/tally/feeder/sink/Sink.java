package tally.feeder.sink;

import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;
import tally.feeder.host.Part;
import tally.feeder.net.Acceptor;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.WireRecord;

/** Admits feeders and gives each its turn. Everything that a peer can make it hold has a limit. */
public final class Sink implements Part {
    static final int MAX_FEEDERS = 256;

    /** Past this the oldest goes, so that idle connections cannot keep a feeder out. */
    static final int MAX_OPENING = 128;

    /** A feeder's session, one that died unnoticed, and its {@code check}. Past this the oldest goes. */
    static final int MAX_PER_KEY = 3;

    private static final long SUMMARY_MILLIS = 5 * MINUTE;

    private final Host host;
    private final Acceptor acceptor;
    private final List<Identity> identities;
    private final SinkSettings settings;
    private final ChainTracker chains;

    /** Oldest first. */
    private final List<FeederSession> sessions = new ArrayList<>();

    private long summaryAt;

    /** Answers under any of {@code identities}, and hands {@code delivery} each verified batch once. */
    public Sink(
            Host host,
            Listener listener,
            List<Identity> identities,
            SinkSettings settings,
            Consumer<VerifiedBatch> delivery) {
        this.host = host;
        this.identities = identities;
        this.settings = settings;
        acceptor = new Acceptor(listener, new RateLimitedLog(host));
        chains = new ChainTracker(host, settings.accepted()::contains, delivery);
        summaryAt = host.now() + SUMMARY_MILLIS;
    }

    public ChainTracker chains() {
        return chains;
    }

    @Override
    public long poll(long now) {
        Link link = acceptor.accept(now);
        if (link != null) {
            sessions.add(
                    new FeederSession(host, link, identities, chains, settings::admits, () -> feeders() < MAX_FEEDERS));
            limit(null, MAX_OPENING, now);
        }
        if (now >= summaryAt) {
            summaryAt = now + SUMMARY_MILLIS;
            chains.summarise(feeders());
        }
        long deadline = Math.min(summaryAt, acceptor.deadline());
        List<PublicKey> welcomed = new ArrayList<>(0);
        for (Iterator<FeederSession> each = sessions.iterator(); each.hasNext(); ) {
            FeederSession session = each.next();
            boolean wasOpening = session.key() == null;
            long next = session.poll(now);
            if (next == NEVER) {
                each.remove();
            } else if (wasOpening && session.key() != null) {
                welcomed.add(session.key());
            }
            deadline = Math.min(deadline, next);
        }
        welcomed.forEach(key -> limit(key, MAX_PER_KEY, now));
        return deadline;
    }

    public void close(long now) {
        sessions.forEach(session -> session.dismiss(WireRecord.Goodbye.LEAVING, ProblemKind.SINK_STOPPING.with(), now));
        sessions.clear();
    }

    /** How many are connected. */
    public int feeders() {
        return (int) sessions.stream().filter(session -> session.key() != null).count();
    }

    private void limit(@Nullable PublicKey key, int most, long now) {
        List<FeederSession> alike = sessions.stream()
                .filter(session -> Objects.equals(session.key(), key))
                .toList();
        if (alike.size() > most) {
            sessions.remove(alike.get(0));
            alike.get(0).dismiss(WireRecord.Goodbye.FULL, ProblemKind.REPLACED.with(), now);
        }
    }
}

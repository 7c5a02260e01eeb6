package tally.feeder.sink;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.archive.store.ResumePoint;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.net.Acceptor;
import tally.feeder.runtime.net.SessionPhase;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.WireRecord;

/** Admits feeders and gives each its turn. Everything that a peer can make it hold has a limit. */
public final class Sink implements Part {
    static final int MAX_FEEDERS = 256;
    /**
     * This many connections may be open without having proved a listed key. Past that, the oldest from the busiest
     * address is closed.
     */
    static final int MAX_STRANGERS = 256;
    /**
     * A key may have its session, a session that died unnoticed, and that of {@code check}. Past that, the oldest is
     * closed.
     */
    static final int MAX_PER_KEY = 3;

    private static final int MAX_ACCEPTS_PER_TURN = 64;
    private static final long SUMMARY_MILLIS = 5 * MINUTE;
    private static final long SAMPLE_MILLIS = 10 * SECOND;

    /** The archive needs the rest of the time in which the process has to end. */
    private static final long LAST_READS_MILLIS = 700;

    private final Host host;
    private final Acceptor acceptor;
    private final List<Identity> identities;
    private final FeederRegistry registry;
    private final RateLimitedLog strangerLog;
    /** The oldest session comes first. */
    private final List<FeederSession> sessions = new ArrayList<>();

    /** The keys whose sessions may have more to read in this turn. */
    private final Set<@Nullable PublicKey> unfinished = new HashSet<>();

    private long summaryAt;
    private long sampleAt;

    /** Answers under any of {@code identities}, of which the first is the current one. */
    public Sink(Host host, Listener listener, List<Identity> identities, SinkSettings settings, SinkConsumer consumer) {
        this.host = host;
        this.identities = identities;
        acceptor = new Acceptor(listener, new RateLimitedLog(host));
        registry = new FeederRegistry(host, settings, consumer);
        strangerLog = new RateLimitedLog(host);
        summaryAt = host.now() + SUMMARY_MILLIS;
    }

    public SinkSettings settings() {
        return registry.settings();
    }

    @Override
    public long poll(long now) {
        boolean changed = accept(now);
        long deadline = acceptor.deadline();
        unfinished.clear();
        for (FeederSession session : sessions) {
            SessionPhase before = session.phase();
            if (before != SessionPhase.CLOSING) {
                deadline = Math.min(
                        deadline, session.poll(!unfinished.isEmpty() && unfinished.contains(session.key()), now));
            }
            if (session.mayHaveMore()) {
                unfinished.add(session.key());
            }
            if (session.phase() != before) {
                changed = true;
                limitKey(session, now);
            }
        }
        if (changed) {
            limitStrangers(now);
            sessions.removeIf(session -> session.phase() == SessionPhase.CLOSING);
        }
        if (now >= sampleAt) {
            sampleAt = now + SAMPLE_MILLIS;
            registry.review(now);
        }
        if (now >= summaryAt) {
            summaryAt = now + SUMMARY_MILLIS;
            host.log(Level.INFO, feeders() + " feeders connected. In all: " + registry.totals());
        }
        return Math.min(deadline, Math.min(sampleAt, summaryAt));
    }

    /** Takes over the accept list, and ends only the sessions that it no longer admits. */
    public void reload(SinkSettings changed, long now) {
        SinkSettings next = registry.settings().reloadedFrom(changed);
        for (FeederSession session : sessions) {
            PublicKey key = session.key();
            if (key != null && !next.admits(key)) {
                session.dismiss(WireRecord.Goodbye.REFUSED, ProblemKind.KEY_NOT_LISTED.with(key), now);
            }
        }
        sessions.removeIf(session -> session.phase() == SessionPhase.CLOSING);
        registry.apply(next);
    }

    public List<KnownFeederStatus> statuses(long now) {
        Set<PublicKey> connected = new LinkedHashSet<>();
        open().filter(session -> now - session.heardAt() <= Timers.SILENT_MILLIS)
                .forEach(session -> connected.add(session.key()));
        return registry.statuses(connected, identities.size() > 1, now);
    }

    /** Takes over from an earlier run what its archive shows of a feeder. */
    public void resume(ResumePoint end) {
        registry.resume(end);
    }

    public void close(long now) {
        for (FeederSession session : sessions) {
            if (host.now() - now < LAST_READS_MILLIS) {
                session.readRest(now);
            }
        }
        sessions.forEach(session -> session.dismiss(WireRecord.Goodbye.LEAVING, ProblemKind.SINK_STOPPING.with(), now));
        sessions.clear();
    }

    /** Returns how many feeders are connected. */
    public int feeders() {
        return (int) open().map(FeederSession::key).distinct().count();
    }

    private Stream<FeederSession> open() {
        return sessions.stream().filter(session -> session.phase() == SessionPhase.OPEN);
    }

    private boolean accept(long now) {
        int count = 0;
        for (Link link; count < MAX_ACCEPTS_PER_TURN && (link = acceptor.accept(now)) != null; count++) {
            sessions.add(new FeederSession(host, link, identities, registry, strangerLog, this::makeRoomFor));
        }
        return count > 0;
    }

    /** In a full sink, a listed feeder takes the slot of the newest that is not listed. */
    private boolean makeRoomFor(PublicKey key) {
        if (feeders() < MAX_FEEDERS || open().anyMatch(session -> key.equals(session.key()))) {
            return true;
        }
        List<PublicKey> unlisted = open().filter(session -> !hasListedKey(session))
                .map(FeederSession::key)
                .toList();
        if (!registry.isListed(key) || unlisted.isEmpty()) {
            return false;
        }
        open().filter(session -> unlisted.get(unlisted.size() - 1).equals(session.key()))
                .forEach(session -> session.dismiss(WireRecord.Goodbye.FULL, ProblemKind.SINK_FULL.with(), host.now()));
        return true;
    }

    private boolean hasListedKey(FeederSession session) {
        PublicKey key = session.key();
        return key != null && registry.isListed(key);
    }

    /**
     * Each phase is limited apart. Anybody can replay a first handshake message, and must not push an open session out
     * with it.
     */
    private void limitKey(FeederSession changed, long now) {
        PublicKey key = changed.key();
        if (key != null) {
            List<FeederSession> alike = sessions.stream()
                    .filter(session -> session.phase() == changed.phase() && key.equals(session.key()))
                    .toList();
            if (alike.size() > MAX_PER_KEY) {
                alike.get(0).dismiss(WireRecord.Goodbye.FULL, ProblemKind.REPLACED.with(), now);
            }
        }
    }

    private void limitStrangers(long now) {
        Map<String, Deque<FeederSession>> byAddress = new LinkedHashMap<>();
        int count = 0;
        for (FeederSession session : sessions) {
            if (session.phase().isOpening() && !hasListedKey(session)) {
                byAddress
                        .computeIfAbsent(session.address(), address -> new ArrayDeque<>())
                        .add(session);
                count++;
            }
        }
        for (; count > MAX_STRANGERS; count--) {
            Collections.max(byAddress.values(), Comparator.comparingInt(Deque::size))
                    .remove()
                    .dismiss(WireRecord.Goodbye.FULL, ProblemKind.REPLACED.with(), now);
        }
    }
}

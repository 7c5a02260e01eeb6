package tally.feeder.feed.discovery;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.settings.RelaySettings;
import tally.feeder.runtime.Backoff;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/** Remembers hints and the relays that were given up, and asks the selector whom to feed. */
public final class Discovery {
    private static final long MAX_REPLACEMENT_WAIT_MILLIS = 300 * SECOND;

    private final Host host;
    private final RelaySettings settings;
    private final Hints hints;
    private final @Nullable HintsFile hintsFile;
    private final RateLimitedLog log;
    /**
     * This backoff spaces out replacements, so that relays which redirect to each other cannot make the feeder spin.
     */
    private final Backoff replacing = new Backoff();

    private final Map<PublicKey, Long> avoidedUntil = new BoundedMap<>(Hints.MAX_HINTS);
    private long pickAt = LONG_AGO;
    private long dueAt = LONG_AGO;

    /** {@code savedHints} is the content of the hints file, or empty. */
    public Discovery(Host host, RelaySettings settings, Path hintsPath, String savedHints) {
        this.host = host;
        this.settings = settings;
        hints = new Hints(settings.discover(), settings.keys());
        hintsFile = settings.discover() ? new HintsFile(host, hints, hintsPath, savedHints) : null;
        log = new RateLimitedLog(host);
    }

    /** Returns the named relays, and the anchor of an earlier run. */
    public List<ChosenRelay> firstChoice() {
        List<ChosenRelay> chosen = new ArrayList<>();
        for (RelayAddress named : settings.named()) {
            chosen.add(new ChosenRelay(named, ChosenRelay.Role.NAMED, null));
        }
        Hint anchor = hints.anchor();
        if (anchor != null && settings.slots() > chosen.size() && !RelaySelector.clashes(anchor.relay(), chosen)) {
            chosen.add(new ChosenRelay(anchor.relay(), ChosenRelay.Role.ANCHOR, anchor.suggesterScope()));
        }
        return chosen;
    }

    public void offer(PublicKey source, InetAddress from, List<RelayAddress> relays) {
        hints.offer(source, AddressScope.of(from), relays);
        dueAt = LONG_AGO;
    }

    /** Keeps the hints file, and says whether time or new hints may have changed the choice. */
    public boolean poll(long now) {
        if (hintsFile != null) {
            hintsFile.poll(now);
        }
        return now >= dueAt;
    }

    public List<ChosenRelay> choose(List<RelayCondition> held, long now) {
        for (RelayCondition condition : held) {
            if (RelaySelector.isToBeGivenUp(condition, now)) {
                giveUp(condition, now);
            } else if (!condition.choice().isNamed()
                    && condition.availability() == RelayCondition.Availability.STEADY) {
                replacing.reset();
            }
        }
        dueAt = now < pickAt ? Math.min(pickAt, now + MINUTE) : now + MINUTE;
        List<ChosenRelay> chosen = RelaySelector.select(held, settings.slots(), now, kept -> pick(kept, now));
        for (ChosenRelay choice : chosen) {
            if (choice.role() == ChosenRelay.Role.ANCHOR) {
                hints.setAnchor(new Hint(choice.relay(), requireNonNull(choice.suggesterScope())));
            }
        }
        return chosen;
    }

    private void giveUp(RelayCondition condition, long now) {
        avoidedUntil.put(condition.choice().relay().key(), Math.max(now + HOUR, condition.retryAt()));
        pickAt = now + replacing.nextWait(MAX_REPLACEMENT_WAIT_MILLIS, host.random(1)[0]);
        if (condition.choice().role() == ChosenRelay.Role.ANCHOR) {
            hints.setAnchor(null);
        }
    }

    private @Nullable Hint pick(List<ChosenRelay> kept, long now) {
        Hint hint = now < pickAt
                ? null
                : hints.pick(
                        candidate -> !RelaySelector.clashes(candidate.relay(), kept)
                                && now
                                        >= avoidedUntil.getOrDefault(
                                                candidate.relay().key(), LONG_AGO),
                        host);
        if (hint != null) {
            log.info("hinted relay " + hint.relay().endpoint()
                    + (kept.size() < settings.slots()
                            ? " fills a free slot."
                            : " stands in for a relay that is away."));
            dueAt = now;
        }
        return hint;
    }
}

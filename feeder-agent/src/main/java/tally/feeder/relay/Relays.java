package tally.feeder.relay;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.limit.Backoff;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.RelaySettings;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/**
 * Every relay that is being fed. Those that the owner named are kept for ever, and the anchor for as long as it is not
 * gone for a week; the other hinted ones fill slots and stand in for any of those that is away.
 */
public final class Relays {
    private static final long ANCHOR_PATIENCE_MILLIS = 7 * DAY;
    private static final long HINTED_PATIENCE_MILLIS = HOUR;

    private final RelayContext context;
    private final Hints hints;
    private final @Nullable HintsFile hintsFile;
    private final int named;
    private final int slots;

    /** One journal for all hinted relays, so that a new one does not bring a new allowance of lines. */
    private final RateLimitedLog log;

    /** Spaces out replacements, so that relays which redirect to each other cannot make us spin. */
    private final Backoff replacing;

    /** The named relays, then the anchor if there is one, then the other hinted ones, oldest first. */
    private final List<Relay> all = new ArrayList<>();

    /** Relays that were given up, and until when. */
    private final Map<PublicKey, Long> shunned = new LinkedHashMap<>();

    private int kept;
    private long pickAt = LONG_AGO;
    private long fruitlessRevision = -1;
    private long fruitlessUntil = LONG_AGO;
    private long bytesOfFormer;
    private boolean finishing;

    /** {@code savedHints} is the content of the hints file, or empty. */
    public Relays(RelayContext context, RelaySettings settings, Path hintsPath, String savedHints) {
        this.context = context;
        Host host = context.host();
        Set<PublicKey> keys = new HashSet<>();
        hints = new Hints(settings.discover(), keys);
        for (RelayAddress address : settings.named()) {
            keys.add(address.key());
            all.add(new Relay(context, new Hint(address, null), new RateLimitedLog(host), any -> true, hints));
        }
        hintsFile = settings.discover() ? new HintsFile(host, hints, hintsPath, savedHints) : null;
        log = new RateLimitedLog(host);
        replacing = new Backoff();
        named = all.size();
        kept = named;
        slots = Math.max(named, settings.slots());
        Hint anchor = hints.anchor();
        if (anchor != null && slots > named && !keys.contains(anchor.relay().key())) {
            add(anchor);
            kept++;
        }
        announce();
    }

    public long poll(long now) {
        long deadline = NEVER;
        for (int i = 0; i < all.size(); i++) {
            deadline = Math.min(deadline, all.get(i).poll(now));
        }
        if (hintsFile != null && !finishing) {
            deadline = choose(now) ? now : deadline;
            hintsFile.poll(now);
        }
        return deadline;
    }

    /** From now on, send what is left and hang up. */
    public void finish(long now) {
        finishing = true;
        all.forEach(relay -> relay.finish(now));
    }

    public boolean isFinished() {
        return all.stream().allMatch(Relay::isFinished);
    }

    public void close(long now) {
        all.forEach(relay -> relay.hangUp(now));
    }

    public long bytesSent() {
        long total = bytesOfFormer;
        for (Relay relay : all) {
            total += relay.bytesSent();
        }
        return total;
    }

    public List<RelayReport> report(long now) {
        List<RelayReport> reports = new ArrayList<>();
        for (Relay relay : all) {
            reports.add(relay.report(now));
        }
        return reports;
    }

    /** Returns whether a relay was added, which needs its first turn. */
    private boolean choose(long now) {
        giveUpHopeless(now);
        // Not before it has an address that may be dialled, or a hint that leads nowhere would be kept for a week.
        if (kept == named
                && slots > named
                && all.size() > named
                && all.get(kept).inetAddress() != null) {
            hints.setAnchor(all.get(kept++).origin());
        }
        int wanted = slots;
        for (int i = 0; i < kept; i++) {
            wanted += all.get(i).isAway() ? 1 : 0;
        }
        if (all.size() > wanted) {
            remove(all.size() - 1, "is no longer needed", now);
        }
        boolean worthLooking = hints.revision() != fruitlessRevision || now >= fruitlessUntil;
        return all.size() < wanted && now >= pickAt && worthLooking && pick(now);
    }

    private void giveUpHopeless(long now) {
        for (int i = all.size() - 1; i >= named; i--) {
            Relay relay = all.get(i);
            boolean anchor = i < kept;
            if (relay.hasWorked(now)) {
                replacing.reset();
            } else if ((!anchor && (relay.isForbidden() || relay.isSentAway()))
                    || relay.unreachableFor(now) >= (anchor ? ANCHOR_PATIENCE_MILLIS : HINTED_PATIENCE_MILLIS)) {
                shun(relay.origin().relay().key(), Math.max(now + HOUR, relay.retryAt()));
                remove(i, "is given up", now);
                pickAt = now + replacing.nextWait(300 * SECOND, context.host().random(1)[0]);
            }
        }
    }

    private boolean pick(long now) {
        Hint hint = hints.pick(candidate -> isAcceptable(candidate.relay(), now), context.host());
        if (hint == null) {
            fruitlessRevision = hints.revision();
            fruitlessUntil = now + MINUTE;
            return false;
        }

        log.info("hinted relay " + hint.relay().endpoint()
                + (all.size() < slots ? " fills a free place." : " stands in for a relay that is away."));
        add(hint);
        announce();
        return true;
    }

    private boolean isAcceptable(RelayAddress candidate, long now) {
        for (int i = 0; i < all.size(); i++) {
            RelayAddress held = all.get(i).origin().relay();
            if (held.key().equals(candidate.key())
                    || (i >= named
                            && held.endpoint()
                                    .host()
                                    .equals(candidate.endpoint().host()))) {
                return false;
            }
        }
        return now >= shunned.getOrDefault(candidate.key(), LONG_AGO);
    }

    private void add(Hint hint) {
        all.add(new Relay(context, hint, log, address -> mayDial(hint, address), hints));
    }

    /** Two names can lead to one host, which only shows now. */
    private boolean mayDial(Hint hint, InetAddress address) {
        for (Relay other : all.subList(named, all.size())) {
            if (!other.origin().relay().key().equals(hint.relay().key()) && address.equals(other.inetAddress())) {
                return false;
            }
        }
        return requireNonNull(hint.giver()).mayName(address);
    }

    private void remove(int index, String why, long now) {
        Relay relay = all.remove(index);
        relay.hangUp(now);
        bytesOfFormer += relay.bytesSent();
        if (index < kept) {
            kept--;
            hints.setAnchor(null);
        }
        log.info("hinted relay " + relay.origin().relay().endpoint() + " " + why + ".");
        announce();
    }

    private void shun(PublicKey key, long until) {
        shunned.remove(key);
        shunned.put(key, until);
        if (shunned.size() > Hints.MAX_HINTS) {
            shunned.remove(shunned.keySet().iterator().next());
        }
    }

    private void announce() {
        List<PublicKey> keys = new ArrayList<>();
        for (Relay relay : all) {
            keys.add(relay.origin().relay().key());
        }
        context.issuer().relaysAre(keys);
    }
}

package tally.feeder.feed.discovery;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.loop.Host;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/** The relays that relays have suggested, kept by source so that no one source can crowd out the others. */
final class Hints {
    static final int MAX_PER_SOURCE = 32;
    static final int MAX_HINTS = 512;

    private final boolean discover;
    private final Set<PublicKey> named;

    /** The hints of each source. Both the sources and their hints are in the order of their arrival. */
    private final Map<PublicKey, Map<PublicKey, Hint>> bySource = new LinkedHashMap<>();

    private @Nullable Hint anchor;
    private long revision;

    Hints(boolean discover, Set<PublicKey> named) {
        this.discover = discover;
        this.named = named;
    }

    void offer(PublicKey source, AddressScope scope, List<RelayAddress> relays) {
        if (!discover || relays.isEmpty()) {
            return;
        }
        Map<PublicKey, Hint> hints = bySource.computeIfAbsent(source, key -> new LinkedHashMap<>());
        for (RelayAddress relay : relays.subList(0, Math.min(MAX_PER_SOURCE, relays.size()))) {
            hints.put(relay.key(), new Hint(relay, scope));
        }
        while (hints.size() > MAX_PER_SOURCE) {
            hints.remove(hints.keySet().iterator().next());
        }
        while (size() > MAX_HINTS) {
            forgetOldestStranger();
        }
        revision++;
    }

    /** Picks a source at random, and then one of its hints that is acceptable and has a usable key. */
    @Nullable
    Hint pick(Predicate<Hint> acceptable, Host host) {
        List<Map<PublicKey, Hint>> sources = new ArrayList<>(bySource.values());
        while (!sources.isEmpty()) {
            Map<PublicKey, Hint> source = takeAny(sources, host);
            List<Hint> candidates = new ArrayList<>(source.values());
            while (!candidates.isEmpty()) {
                Hint hint = takeAny(candidates, host);
                if (!acceptable.test(hint)) {
                    continue;
                }
                // The key is checked here and not on arrival, where a flood of hints would cost the loop seconds.
                if (hint.relay().key().isUsable()) {
                    return hint;
                }
                source.remove(hint.relay().key());
                bySource.values().removeIf(Map::isEmpty);
            }
        }
        return null;
    }

    /** Returns the first relay that was chosen to fill a slot. It is kept across restarts. */
    @Nullable
    Hint anchor() {
        return anchor;
    }

    void setAnchor(@Nullable Hint hint) {
        revision += Objects.equals(anchor, hint) ? 0 : 1;
        anchor = hint;
    }

    /** Returns a number that changes whenever the hints may have changed. */
    long revision() {
        return revision;
    }

    Map<PublicKey, Map<PublicKey, Hint>> bySource() {
        return Collections.unmodifiableMap(bySource);
    }

    int size() {
        int size = 0;
        for (Map<PublicKey, Hint> hints : bySource.values()) {
            size += hints.size();
        }
        return size;
    }

    /** The named relays fill half the room at most, so there is always a stranger to forget. */
    private void forgetOldestStranger() {
        for (PublicKey source : bySource.keySet()) {
            if (!named.contains(source)) {
                bySource.remove(source);
                return;
            }
        }
    }

    private static <T> T takeAny(List<T> from, Host host) {
        return from.remove(Math.floorMod(ByteBuffer.wrap(host.random(4)).getInt(), from.size()));
    }
}

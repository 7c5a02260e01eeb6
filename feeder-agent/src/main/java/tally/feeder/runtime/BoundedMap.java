package tally.feeder.runtime;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets its least recently used entry when it would grow past its limit. */
@SuppressWarnings("serial") // It is never serialised.
public final class BoundedMap<K, V> extends LinkedHashMap<K, V> {
    private final int maxSize;

    public BoundedMap(int maxSize) {
        super(4, 0.75f, true);
        this.maxSize = maxSize;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > maxSize;
    }
}

package sadvise.system;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A map that evicts its least recently used entry. It is for where the newest entries must stay, which a Caffeine cache
 * does not promise. Its owner synchronises it.
 */
public final class LruMap<K, V> extends LinkedHashMap<K, V> {
    private final int capacity;

    public LruMap(int capacity) {
        super(16, 0.75f, true);
        this.capacity = capacity;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > capacity;
    }
}

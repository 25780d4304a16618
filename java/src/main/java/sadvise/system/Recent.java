package sadvise.system;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets what was used longest ago. Its owner synchronises it. */
public final class Recent<K, V> extends LinkedHashMap<K, V> {
    private final int most;

    public Recent(int most) {
        super(16, 0.75f, true);
        this.most = most;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > most;
    }
}

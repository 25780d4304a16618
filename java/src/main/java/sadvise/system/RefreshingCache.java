package sadvise.system;

import com.github.benmanes.caffeine.cache.AsyncCacheLoader;
import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Values that are fetched in the background. An old value is served while it is fetched again, and if that fails. A
 * first fetch that fails is not repeated for 15 s, so that a loop of submissions does not flood what is down.
 */
public final class RefreshingCache<K, V> {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(15);
    private static final Duration EXPIRE_AFTER = Duration.ofDays(7);

    private final AsyncLoadingCache<K, Optional<V>> cache;

    public RefreshingCache(Duration refreshAfter, Ticker ticker, Function<K, CompletableFuture<V>> fetch) {
        cache = Caffeine.newBuilder()
                .executor(Runnable::run)
                .ticker(ticker)
                .refreshAfterWrite(refreshAfter)
                .expireAfter(
                        Expiry.writing((K key, Optional<V> value) -> value.isPresent() ? EXPIRE_AFTER : RETRY_AFTER))
                .buildAsync(new AsyncCacheLoader<K, Optional<V>>() {
                    @Override
                    public CompletableFuture<Optional<V>> asyncLoad(K key, Executor unused) {
                        return asyncReload(key, Optional.empty(), unused);
                    }

                    @Override
                    public CompletableFuture<Optional<V>> asyncReload(K key, Optional<V> old, Executor unused) {
                        return fetch.apply(key).thenApply(Optional::of).exceptionally(failure -> old);
                    }
                });
    }

    /** The newest value that has arrived; until one has, the fetch that is under way or has failed. */
    public CompletableFuture<V> get(K key) {
        return cache.get(key).thenApply(Optional::orElseThrow);
    }

    /** Fetches the value again now. */
    public CompletableFuture<V> refresh(K key) {
        return cache.synchronous().refresh(key).thenApply(Optional::orElseThrow);
    }
}

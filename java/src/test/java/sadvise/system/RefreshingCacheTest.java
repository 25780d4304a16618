package sadvise.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import sadvise.lab.ManualClock;

class RefreshingCacheTest {
    private final ManualClock clock = new ManualClock();
    private final List<CompletableFuture<String>> fetches = new ArrayList<>();
    private final RefreshingCache<Integer, String> cache =
            new RefreshingCache<>(Duration.ofMinutes(1), clock::nanos, key -> {
                fetches.add(new CompletableFuture<>());
                return fetches.get(fetches.size() - 1);
            });

    @Test
    void servesTheOldValueDuringARefreshAndAfterOneFails() {
        assertThat(cache.get(1)).isNotDone();
        fetches.get(0).complete("old");
        clock.advance(Duration.ofSeconds(61));
        assertThat(cache.get(1)).isCompletedWithValue("old");
        fetches.get(1).completeExceptionally(new IllegalStateException());
        assertThat(cache.get(1)).isCompletedWithValue("old");
        clock.advance(Duration.ofSeconds(61));
        assertThat(cache.get(1)).isCompletedWithValue("old");
        fetches.get(2).complete("new");
        assertThat(cache.get(1)).isCompletedWithValue("new");
        assertThat(fetches).hasSize(3);
    }

    @Test
    void retriesAFailedFirstFetchOnlyAfterAPause() {
        assertThat(cache.get(1)).isNotDone();
        fetches.get(0).completeExceptionally(new IllegalStateException());
        clock.advance(Duration.ofSeconds(14));
        assertThat(cache.get(1)).isCompletedExceptionally();
        clock.advance(Duration.ofSeconds(2));
        assertThat(cache.get(1)).isNotDone();
        assertThat(fetches).hasSize(2);
    }
}

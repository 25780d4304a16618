package sadvise.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
    private long now = -5;
    private final RateLimiter allowance = new RateLimiter(3, Duration.ofSeconds(10), () -> now);

    @Test
    void threeComeAtOnceAndThenOneInTenSeconds() {
        assertThat(Stream.generate(allowance::reserve).limit(5).map(Duration::toSeconds))
                .containsExactly(0L, 0L, 0L, 10L, 20L);
    }

    @Test
    void aLongRestEarnsNoMoreThanTheBurst() {
        now += Duration.ofDays(1).toNanos();
        assertThat(Stream.generate(() -> allowance.tryTake(0)).limit(4)).containsExactly(true, true, true, false);
    }

    @Test
    void turnsCanBeKeptBack() {
        assertThat(Stream.generate(() -> allowance.tryTake(2)).limit(2)).containsExactly(true, false);
        assertThat(allowance.tryTake(0)).isTrue();
    }
}

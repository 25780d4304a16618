package sadvise.sync;

import java.time.Duration;
import java.time.Instant;
import sadvise.store.KeyValueTable;
import sadvise.system.Deadline;

/**
 * The rate limit on sacct calls for a service that lives for one submission, as under {@code sadvise submit}. It is kept
 * in the store, so that a loop of such submissions asks no more of slurmdbd than a host would.
 */
final class StoredRateLimiter {
    private static final String NAME = "sacct allowance";

    private StoredRateLimiter() {}

    static boolean tryTake(HostServices services, int burst, Duration interval) {
        KeyValueTable texts = new KeyValueTable(services.source());
        Instant now = services.clock().instant();
        Instant refilledAt = Deadline.after(Duration.ofSeconds(1))
                .await(services.store().read(texts.get(NAME)))
                .flatMap(kept -> kept)
                .map(KeyValueTable.Value::at)
                .filter(time -> time.isAfter(now) && !time.isAfter(now.plus(interval.multipliedBy(burst))))
                .orElse(now);
        if (refilledAt.isAfter(now.plus(interval.multipliedBy(burst - 1L)))) {
            return false;
        }
        services.store().write(texts.put(NAME, refilledAt.plus(interval), ""));
        return true;
    }
}

package sadvise.service;

import java.time.Duration;
import java.time.Instant;
import sadvise.store.Texts;

/**
 * The allowance of sacct calls for a service that lives for one submission, as under {@code sadvise submit}. It is kept
 * in the store, so that a loop of such submissions asks no more of slurmdbd than a host would.
 */
final class StoredAllowance {
    private static final String NAME = "sacct allowance";

    private StoredAllowance() {}

    static boolean tryTake(Surroundings around, int burst, Duration interval) {
        Texts texts = new Texts(around.source());
        Instant now = around.clock().instant();
        Instant settled = Deadline.after(Duration.ofSeconds(1))
                .await(around.store().read(texts.get(NAME)))
                .flatMap(kept -> kept)
                .map(Texts.Kept::at)
                .filter(time -> time.isAfter(now) && !time.isAfter(now.plus(interval.multipliedBy(burst))))
                .orElse(now);
        if (settled.isAfter(now.plus(interval.multipliedBy(burst - 1L)))) {
            return false;
        }
        around.store().write(texts.put(NAME, settled.plus(interval), ""));
        return true;
    }
}

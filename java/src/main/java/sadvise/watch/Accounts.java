package sadvise.watch;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import sadvise.job.InputException;
import sadvise.system.LruMap;
import sadvise.system.NameService;
import sadvise.system.UnixUser;

/** Unix accounts, by name or uid. */
public interface Accounts {
    Optional<UnixUser> find(String user);

    /** The system's, each looked up at most once in ten minutes. For one thread at a time. */
    static Accounts cached(Clock clock) {
        record Found(Instant at, Optional<UnixUser> account) {}
        Map<String, Found> known = new LruMap<>(5_000);
        return user -> {
            Found found = known.get(user);
            if (found == null || found.at.isBefore(clock.instant().minus(Duration.ofMinutes(10)))) {
                found = new Found(clock.instant(), lookUp(user));
                known.put(user, found);
            }
            return found.account;
        };
    }

    private static Optional<UnixUser> lookUp(String user) {
        try {
            return Optional.of(NameService.user(user));
        } catch (InputException unknown) {
            return Optional.empty();
        }
    }
}

package sadvise.job;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value of {@code --time}. An unset limit is null, which is neither of these. */
public sealed interface TimeLimit {
    /** A limit in whole minutes. */
    record Limited(Duration duration) implements TimeLimit {}

    /** No limit. */
    record Unlimited() implements TimeLimit {}

    static TimeLimit unlimited() {
        return new Unlimited();
    }

    static TimeLimit ofMinutes(long minutes) {
        return new Limited(Duration.ofMinutes(minutes));
    }

    /** The limit in whole minutes that covers a length. */
    static TimeLimit covering(Duration length) {
        return ofMinutes((length.toSeconds() + 59) / 60);
    }

    /** The length, or null for no limit. */
    default @Nullable Duration length() {
        return this instanceof Limited limited ? limited.duration() : null;
    }

    /** Reads {@code M}, {@code M:S}, {@code H:M:S}, {@code D-H}, {@code D-H:M} or {@code D-H:M:S}; seconds round up. */
    static Optional<TimeLimit> parseOption(String text) {
        if (text.equals("-1") || text.equalsIgnoreCase("INFINITE") || text.equalsIgnoreCase("UNLIMITED")) {
            return Optional.of(unlimited());
        }
        return Durations.parse(text).map(length -> length.isZero() ? unlimited() : covering(length));
    }
}

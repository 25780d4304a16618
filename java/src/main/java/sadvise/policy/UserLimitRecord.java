package sadvise.policy;

import java.time.Instant;
import java.util.List;

/** What is on record of one user: the warnings that they were shown, and their overrides. */
public record UserLimitRecord(List<Warning> warnings, List<LimitOverride> overrides) {
    public static final UserLimitRecord EMPTY = new UserLimitRecord(List.of(), List.of());

    /** One shown warning. */
    public record Warning(String limit, Instant at) {}

    int warningsSince(Limit limit, Instant since) {
        return (int) warnings.stream()
                .filter(warning -> warning.limit.equals(limit.name()) && warning.at.isAfter(since))
                .count();
    }
}

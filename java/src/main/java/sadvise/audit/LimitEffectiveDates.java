package sadvise.audit;

import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.Digest;
import sadvise.policy.Limit;
import sadvise.policy.Policy;

/**
 * Since when each limit has been as it is now. A job from before that is not held to it.
 *
 * @param byDigest by a digest of all that the limit says
 */
record LimitEffectiveDates(Map<String, Instant> byDigest) {
    static final LimitEffectiveDates NONE = new LimitEffectiveDates(Map.of());

    private static final Pattern INNERMOST_LIST = Pattern.compile("\\[([^\\[\\]]*)]");

    /** The starts of a policy's limits, of which those that are new or changed started at a time. */
    LimitEffectiveDates updatedTo(Policy policy, Instant changed) {
        return new LimitEffectiveDates(policy.limits().stream()
                .map(LimitEffectiveDates::digest)
                .collect(Collectors.toMap(digest -> digest, digest -> byDigest.getOrDefault(digest, changed))));
    }

    boolean wasInForce(Limit limit, Instant at) {
        return !at.isBefore(byDigest.getOrDefault(digest(limit), Instant.MAX));
    }

    Instant earliest() {
        return byDigest.values().stream().min(Comparator.naturalOrder()).orElse(Instant.MAX);
    }

    /** A set prints its members in another order in each process, so they are sorted. */
    private static String digest(Limit limit) {
        return Digest.of(INNERMOST_LIST
                .matcher(limit.toString())
                .replaceAll(
                        list -> Matcher.quoteReplacement(Stream.of(list.group(1).split(", ", -1))
                                .sorted()
                                .toList()
                                .toString())));
    }
}

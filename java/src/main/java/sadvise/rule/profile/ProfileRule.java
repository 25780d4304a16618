package sadvise.rule.profile;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.UserHistory;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Plural;
import sadvise.job.Rounding;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;

/** A job that the user has never run differs much from what a colleague's runs of it needed. */
public final class ProfileRule {
    public static final String NAME = "profile";

    /** Another person's inputs are another size, so a profile gets more room than one's own runs do. */
    private static final double HEADROOM = 1.5;

    private final JobOnCluster situation;
    private final EffectiveRequest demand;
    private final Profile.Job job;
    private final String runs;

    private ProfileRule(JobOnCluster situation, Profile profile, Profile.Job job) {
        this.situation = situation;
        this.demand = situation.demand();
        this.job = job;
        this.runs = Plural.of(job.runs(), "run") + " in the profile " + profile.source();
    }

    /** The findings for a job with no ended run of the user's own. None has a basis, so none is applied unasked. */
    public static List<Finding> check(List<Profile> profiles, JobOnCluster situation, UserHistory experience) {
        if (profiles.isEmpty()
                || !experience
                        .similarTo(situation.submission(), situation.demand())
                        .recent()
                        .isEmpty()) {
            return List.of();
        }
        List<String> keys = Profile.keysOf(situation.submission());
        return profiles.stream()
                .flatMap(profile -> profile.jobs().stream()
                        .filter(job ->
                                job.nodes() == situation.demand().nodes() && !Collections.disjoint(keys, job.keys()))
                        .map(job -> new ProfileRule(situation, profile, job)))
                .max(Comparator.comparingLong((ProfileRule match) ->
                                match.job.keys().stream().filter(keys::contains).count())
                        .thenComparing(match -> Objects.requireNonNullElse(match.job.peak(), Memory.ZERO)))
                .map(match -> Stream.of(match.memory(), match.time(), match.cpus())
                        .flatMap(Optional::stream)
                        .toList())
                .orElse(List.of());
    }

    private Optional<Finding> memory() {
        Memory asked = demand.memoryPerNode();
        Memory peak = job.peak();
        if (asked == null || peak == null || demand.wholeNodes()) {
            return Optional.empty();
        }
        Change.OfMemory change = demand.memoryAtLeast(peak.times(HEADROOM)
                .max(Objects.requireNonNullElse(job.settings().memoryPerNode(), peak)));
        String message = asked + (situation.request().memory() == null ? " by default; " : " asked; ") + runs
                + " peaked at " + peak;
        if (peak.exceeds(asked)) {
            Memory largest = situation.offer().largestMemory();
            change = demand.memoryAtLeast(peak.times(HEADROOM));
            change = largest != null && demand.perNode(change).exceeds(largest) ? demand.memoryAtMost(largest) : change;
            return Optional.of(
                    raise(FindingTopic.MEMORY, message, demand.perNode(change).exceeds(peak), change));
        }
        return cut(
                FindingTopic.MEMORY,
                message,
                demand.perNode(change).ratioTo(asked),
                situation.tuning().thresholds().memOver(),
                change);
    }

    private Optional<Finding> time() {
        Duration asked = demand.time();
        Duration longest = job.longest();
        if (asked == null || longest == null) {
            return Optional.empty();
        }
        double fewer = Math.max(1, Objects.requireNonNullElse(job.settings().cpus(), 1) / (double) demand.cpus());
        String message = Durations.format(asked) + (situation.request().time() == null ? " by default; " : " asked; ")
                + runs + " took up to " + Durations.format(longest);
        Duration limit = Rounding.up(Resource.time(longest.toSeconds() * HEADROOM * fewer));
        if (longest.compareTo(asked) > 0) {
            Duration most = situation.offer().maxTime();
            limit = most != null && limit.compareTo(most) > 0 ? most : limit;
            return Optional.of(
                    raise(FindingTopic.TIME, message, limit.compareTo(longest) > 0, new Change.OfTime(limit)));
        }
        Duration theirs = job.settings().time();
        limit = theirs != null && theirs.compareTo(limit) > 0 ? theirs : limit;
        return cut(
                FindingTopic.TIME,
                message,
                limit.toSeconds() / (double) asked.toSeconds(),
                situation.tuning().thresholds().timeOver(),
                new Change.OfTime(limit));
    }

    private Optional<Finding> cpus() {
        Double busy = job.busyCpus();
        Integer theirs = job.settings().cpus();
        MemoryRequest memory = demand.memory();
        // Fewer CPUs could starve a GPU, or take away memory that is tied to them.
        if (busy == null
                || theirs == null
                || demand.tasks() > 1
                || demand.gpus() > 0
                || demand.wholeNodes()
                || (memory != null && memory.kind() == MemoryRequest.Kind.PER_CPU)) {
            return Optional.empty();
        }
        int enough = Math.max(theirs, (int) Math.ceil(busy));
        // Runs that kept all of their CPUs busy do not show that more would be idle.
        return busy > theirs * 0.9 && theirs > 1
                ? Optional.empty()
                : cut(
                        FindingTopic.CPUS,
                        demand.cpus() + " asked; " + runs + " kept up to " + String.format(Locale.ROOT, "%.1f", busy)
                                + " busy",
                        enough / (double) demand.cpus(),
                        situation.tuning().thresholds().cpuIdle(),
                        new Change.OfCount(Change.Count.CPUS_PER_TASK, enough));
    }

    private static Finding raise(FindingTopic topic, String message, boolean helps, Change change) {
        return Finding.of(NAME, Severity.WARNING, topic, message, 0.8).suggesting(helps ? List.of(change) : List.of());
    }

    private static Optional<Finding> cut(
            FindingTopic topic, String message, double share, double threshold, Change change) {
        return share > threshold || share >= 1
                ? Optional.empty()
                : Optional.of(Finding.of(NAME, Severity.NOTE, topic, message, 0.5 * (1 - share), change));
    }
}

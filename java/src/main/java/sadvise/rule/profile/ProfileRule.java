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

    private final JobOnCluster jobOnCluster;
    private final EffectiveRequest effective;
    private final Profile.Job job;
    private final String runs;

    private ProfileRule(JobOnCluster jobOnCluster, Profile profile, Profile.Job job) {
        this.jobOnCluster = jobOnCluster;
        this.effective = jobOnCluster.effective();
        this.job = job;
        this.runs = Plural.of(job.runs(), "run") + " in the profile " + profile.source();
    }

    /** The findings for a job with no ended run of the user's own. None has a basis, so none is applied unasked. */
    public static List<Finding> check(List<Profile> profiles, JobOnCluster jobOnCluster, UserHistory history) {
        if (profiles.isEmpty()
                || !history.similarTo(jobOnCluster.submission(), jobOnCluster.effective())
                        .recent()
                        .isEmpty()) {
            return List.of();
        }
        List<String> keys = Profile.keysOf(jobOnCluster.submission());
        return profiles.stream()
                .flatMap(profile -> profile.jobs().stream()
                        .filter(job -> job.nodes() == jobOnCluster.effective().nodes()
                                && !Collections.disjoint(keys, job.keys()))
                        .map(job -> new ProfileRule(jobOnCluster, profile, job)))
                .max(Comparator.comparingLong((ProfileRule match) ->
                                match.job.keys().stream().filter(keys::contains).count())
                        .thenComparing(match -> Objects.requireNonNullElse(match.job.peak(), Memory.ZERO)))
                .map(match -> Stream.of(match.memory(), match.time(), match.cpus())
                        .flatMap(Optional::stream)
                        .toList())
                .orElse(List.of());
    }

    private Optional<Finding> memory() {
        Memory asked = effective.memoryPerNode();
        Memory peak = job.peak();
        if (asked == null || peak == null || effective.wholeNodes()) {
            return Optional.empty();
        }
        Change.OfMemory change = effective.memoryAtLeast(peak.times(HEADROOM)
                .max(Objects.requireNonNullElse(job.settings().memoryPerNode(), peak)));
        String message = asked + (jobOnCluster.request().memory() == null ? " by default; " : " asked; ") + runs
                + " peaked at " + peak;
        if (peak.exceeds(asked)) {
            Memory largest = jobOnCluster.eligibleNodes().largestMemory();
            change = effective.memoryAtLeast(peak.times(HEADROOM));
            change = largest != null && effective.perNode(change).exceeds(largest)
                    ? effective.memoryAtMost(largest)
                    : change;
            return Optional.of(raise(
                    FindingTopic.MEMORY, message, effective.perNode(change).exceeds(peak), change));
        }
        return cut(
                FindingTopic.MEMORY,
                message,
                effective.perNode(change).ratioTo(asked),
                jobOnCluster.ruleSettings().thresholds().memOver(),
                change);
    }

    private Optional<Finding> time() {
        Duration asked = effective.time();
        Duration longest = job.longest();
        if (asked == null || longest == null) {
            return Optional.empty();
        }
        double fewer = Math.max(1, Objects.requireNonNullElse(job.settings().cpus(), 1) / (double) effective.cpus());
        String message =
                Durations.format(asked) + (jobOnCluster.request().time() == null ? " by default; " : " asked; ") + runs
                        + " took up to " + Durations.format(longest);
        Duration limit = Rounding.up(Resource.time(longest.toSeconds() * HEADROOM * fewer));
        if (longest.compareTo(asked) > 0) {
            Duration most = jobOnCluster.eligibleNodes().maxTime();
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
                jobOnCluster.ruleSettings().thresholds().timeOver(),
                new Change.OfTime(limit));
    }

    private Optional<Finding> cpus() {
        Double busy = job.busyCpus();
        Integer theirs = job.settings().cpus();
        MemoryRequest memory = effective.memory();
        // Fewer CPUs could starve a GPU, or take away memory that is tied to them.
        if (busy == null
                || theirs == null
                || effective.tasks() > 1
                || effective.gpus() > 0
                || effective.wholeNodes()
                || (memory != null && memory.kind() == MemoryRequest.Kind.PER_CPU)) {
            return Optional.empty();
        }
        int enough = Math.max(theirs, (int) Math.ceil(busy));
        // Runs that kept all of their CPUs busy do not show that more would be idle.
        return busy > theirs * 0.9 && theirs > 1
                ? Optional.empty()
                : cut(
                        FindingTopic.CPUS,
                        effective.cpus() + " asked; " + runs + " kept up to " + String.format(Locale.ROOT, "%.1f", busy)
                                + " busy",
                        enough / (double) effective.cpus(),
                        jobOnCluster.ruleSettings().thresholds().cpuIdle(),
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

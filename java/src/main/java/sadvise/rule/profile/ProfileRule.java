package sadvise.rule.profile;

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
import sadvise.estimate.choice.ProfileSizing;
import sadvise.history.ResourceAmounts;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;
import sadvise.rule.Thresholds;

/** A job that the user has never run differs much from what a colleague's runs of it needed. */
public final class ProfileRule {
    public static final String NAME = "profile";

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
                .map(match -> Stream.of(match.limit(Resource.MEMORY), match.limit(Resource.TIME), match.cpus())
                        .flatMap(Optional::stream)
                        .toList())
                .orElse(List.of());
    }

    private Optional<Finding> limit(Resource resource) {
        boolean isMemory = resource == Resource.MEMORY;
        double asked = resource.asked(effective);
        double need = resource.of(new ResourceAmounts(job.peak(), job.longest(), null));
        if (asked == 0 || need == 0 || (isMemory && effective.wholeNodes())) {
            return Optional.empty();
        }
        Change change = ProfileSizing.limit(jobOnCluster.toSize(), resource, need, job.settings());
        double given = resource.givenBy(effective, change);
        FindingTopic topic = isMemory ? FindingTopic.MEMORY : FindingTopic.TIME;
        boolean stated = isMemory
                ? jobOnCluster.request().memory() != null
                : jobOnCluster.request().time() != null;
        String message = resource.format(asked)
                + (stated ? " asked; " : " by default; ")
                + runs
                + (isMemory ? " peaked at " : " took up to ")
                + resource.format(need);
        Thresholds thresholds = jobOnCluster.ruleSettings().thresholds();
        return need > asked
                ? Optional.of(Finding.of(NAME, Severity.WARNING, topic, message, 0.8)
                        .suggesting(given > need ? List.of(change) : List.of()))
                : cut(topic, message, given / asked, isMemory ? thresholds.memOver() : thresholds.timeOver(), change);
    }

    private Optional<Finding> cpus() {
        Double busy = job.busyCpus();
        Integer theirs = job.settings().cpus();
        if (busy == null || theirs == null) {
            return Optional.empty();
        }
        int enough = ProfileSizing.cpus(effective, busy, theirs);
        return cut(
                FindingTopic.CPUS,
                effective.cpus() + " asked; " + runs + " kept up to " + String.format(Locale.ROOT, "%.1f", busy)
                        + " busy",
                enough / (double) effective.cpus(),
                jobOnCluster.ruleSettings().thresholds().cpuIdle(),
                new Change.OfCount(Change.Count.CPUS_PER_TASK, enough));
    }

    private static Optional<Finding> cut(
            FindingTopic topic, String message, double share, double threshold, Change change) {
        return share > threshold || share >= 1
                ? Optional.empty()
                : Optional.of(Finding.of(NAME, Severity.NOTE, topic, message, 0.5 * (1 - share), change));
    }
}

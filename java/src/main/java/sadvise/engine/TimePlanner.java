package sadvise.engine;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Partition;
import sadvise.estimate.Resource;
import sadvise.estimate.UserHistory;
import sadvise.job.Request;
import sadvise.rule.JobOnCluster;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/** Decides whether a job's {@code --time-min} may be set to its likely run time, and to what. */
final class TimePlanner {
    private TimePlanner() {}

    /** Whether a planned time is wanted for a job, and could change nothing but when it starts. */
    static boolean applies(Job job, JobOnCluster asked, Preferences preferences, Purpose purpose) {
        Request request = asked.request();
        return purpose.timeMinIsSoftLimit()
                && preferences.get(Setting.PLANNED_TIME)
                && request.timeMin() == null
                && request.clusters().isEmpty()
                // Slurm would start the job when only its plan fits before the deadline or the reservation's end.
                && !request.deadline()
                && request.reservation().isEmpty()
                && !job.heterogeneous()
                && hasValidLimit(asked);
    }

    /** Whole minutes, or null when there is nothing to go by or the job is likely to need all of its time. */
    static @Nullable Duration plan(JobOnCluster asked, UserHistory history) {
        double seconds =
                history.similarTo(asked.submission(), asked.effective()).plannedTime();
        Duration plan = Duration.ofMinutes((long) Math.ceil(seconds / 60));
        return seconds > 0 && plan.toSeconds() < Resource.TIME.asked(asked.effective()) ? plan : null;
    }

    /**
     * With {@code --time-min}, Slurm holds only that to the partition's maximum. And backfill gives a job back the limit
     * that it was submitted with, so there must be one: its own, or its one partition's default.
     */
    private static boolean hasValidLimit(JobOnCluster asked) {
        List<Partition> partitions = asked.cluster().partitionsFor(asked.request());
        Duration limit = asked.effective().time();
        return limit != null
                && (asked.request().time() != null
                        || (partitions.size() == 1 && partitions.get(0).defaultTime() != null))
                && limit.toSeconds() <= Resource.TIME.mostOf(asked.eligibleNodes())
                && partitions.stream()
                        .map(Partition::maxTime)
                        .allMatch(most -> most == null || limit.compareTo(most) <= 0);
    }
}

package sadvise.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.Rounding;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;

/** What to change in a job that was killed for memory or time, for its next attempt. */
public final class RetryRaise {
    private RetryRaise() {}

    /**
     * A raise for each kind of kill, and for an array the tasks to run again. Empty when no more can be had.
     *
     * @param advice on the request that was killed
     */
    public static List<Change> changes(Advice advice, List<Run> killed) {
        List<Change> changes = new ArrayList<>();
        for (RunState fate : killed.stream().map(Run::state).distinct().toList()) {
            Optional<Change> raise = raise(advice, fate);
            if (raise.isEmpty()) {
                return List.of();
            }
            changes.add(raise.get());
        }
        ArrayRequest array = advice.jobOnCluster().request().array();
        if (array != null) {
            String tasks = killed.stream()
                    .map(run -> run.id().substring(run.id().indexOf('_') + 1))
                    .collect(Collectors.joining(","));
            changes.add(new Change.Other(
                    new SlurmOption("array", tasks + (array.throttle() == null ? "" : "%" + array.throttle()))));
        }
        return changes;
    }

    /** The rules stay silent on a job that they cannot place in a family, but here it is known which job died. */
    private static Optional<Change> raise(Advice advice, RunState fate) {
        JobOnCluster job = advice.jobOnCluster();
        EligibleNodes offer = job.eligibleNodes();
        return fate == RunState.TIMEOUT
                ? advised(advice, "time-timeout", Change.OfTime.class).or(() -> doubledTime(job.effective(), offer))
                : advised(advice, "mem-oom", Change.OfMemory.class).or(() -> doubledMemory(job.effective(), offer));
    }

    private static Optional<Change> advised(Advice advice, String rule, Class<? extends Change> kind) {
        List<Finding> findings = advice.findings().stream()
                .filter(finding -> finding.rule().equals(rule))
                .toList();
        return Advice.changesOf(findings).stream().filter(kind::isInstance).findFirst();
    }

    private static Optional<Change> doubledMemory(EffectiveRequest effective, EligibleNodes offer) {
        Memory asked = effective.memoryPerNode();
        Memory most = offer.largestMemory();
        if (asked == null) {
            return Optional.empty();
        }
        Change.OfMemory doubled = effective.memoryAtLeast(asked.times(2));
        Change.OfMemory fitted =
                most != null && effective.perNode(doubled).exceeds(most) ? effective.memoryAtMost(most) : doubled;
        return effective.perNode(fitted).exceeds(asked) ? Optional.of(fitted) : Optional.empty();
    }

    private static Optional<Change> doubledTime(EffectiveRequest effective, EligibleNodes offer) {
        Duration asked = effective.time();
        Duration most = offer.maxTime();
        if (asked == null || (most != null && most.compareTo(asked) <= 0)) {
            return Optional.empty();
        }
        Duration doubled = Rounding.up(asked.multipliedBy(2));
        return Optional.of(new Change.OfTime(most != null && most.compareTo(doubled) < 0 ? most : doubled));
    }
}

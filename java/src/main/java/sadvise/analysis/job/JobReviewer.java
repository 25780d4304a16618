package sadvise.analysis.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.engine.Advice;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.scheduler.slurm.accounting.ReadSummary;

/**
 * Reviews jobs with the same advisor and experience that judge a submission.
 *
 * @param missing the columns that a saved history lacks
 * @param scale how many times the reviewed run's data the next run has, or null for the same work again
 */
public record JobReviewer(
        RuleRunner advisor,
        UserHistory history,
        Set<ReadSummary.Missing> missing,
        @Nullable Double scale) {
    /**
     * Reviews one job.
     *
     * @param jobOnCluster that of submitting {@code again}
     */
    public JobReview review(
            ReviewedJob recorded,
            @Nullable RunningUsage live,
            OriginalRequest again,
            JobOnCluster jobOnCluster,
            Set<String> muted)
            throws InputException {
        ReviewedJob subject = live == null ? recorded : recorded.using(live.usage());
        AccountingConfig accounting = jobOnCluster.cluster().accounting();
        JobEfficiency efficiency = JobEfficiency.of(subject, accounting, missing);
        PendingAnalysis waiting = Stream.concat(Stream.of(subject.record()), subject.tasks().stream())
                .filter(job -> job.run().state() == RunState.PENDING)
                .findFirst()
                .map(job -> PendingAnalysis.of(
                        job, jobOnCluster, history.memoryFloor(jobOnCluster.submission(), jobOnCluster.effective())))
                .orElse(null);
        JobVerdict verdict = waiting != null && subject.run().state() == RunState.PENDING
                ? new JobVerdict(JobVerdict.Kind.PENDING, waiting.explanation())
                : JobVerdict.of(
                        subject.run(), efficiency, jobOnCluster.ruleSettings().thresholds(), accounting);
        List<Finding> findings;
        List<NextRunSuggestion> next = List.of();
        List<String> notes = history(subject);
        if (scale != null) {
            next = FullRunExtrapolation.of(subject, jobOnCluster, scale);
            findings = onFullRun(jobOnCluster.with(NextRunSuggestion.changesOf(next)), muted);
            notes.add(FullRunExtrapolation.assumption(scale));
        } else {
            findings = advisor.advise(jobOnCluster, history, muted).findings().stream()
                    .filter(finding -> isOnRecord(finding.topic(), subject.run().allocation()))
                    .toList();
            Advice advice = new Advice(jobOnCluster, findings);
            if (subject.hasEnded()
                    || (subject.run().state().hasEnded() && !advice.changes().isEmpty())) {
                next = new NextRun(
                                subject, advice, history.similarTo(jobOnCluster.submission(), jobOnCluster.effective()))
                        .suggestions(verdict, again.taskLayoutKnown());
            }
        }
        notes.addAll(memoryCaveats(subject.run(), again, jobOnCluster, NextRunSuggestion.changesOf(next)));
        return new JobReview(
                subject,
                efficiency,
                verdict,
                subject.isArray() ? null : FailureCause.of(subject.record()),
                subject.isArray() ? ArraySpread.of(subject.tasks()) : null,
                live,
                waiting,
                findings,
                next,
                scale,
                notes);
    }

    /** The history is of tests, so only the cluster can judge the full run. */
    private List<Finding> onFullRun(JobOnCluster full, Set<String> muted) {
        return advisor
                .advise(full, new UserHistory(full.cluster().accounting()), RuleRunner.withoutHistory(muted))
                .findings()
                .stream()
                .map(finding -> finding.topic() == FindingTopic.MEMORY || finding.topic() == FindingTopic.TIME
                        ? withoutCuts(finding)
                        : finding)
                .toList();
    }

    private static List<String> memoryCaveats(
            Run run, OriginalRequest again, JobOnCluster jobOnCluster, List<Change> changes) {
        List<String> notes = new ArrayList<>();
        Memory seen = run.usage().peakPerNode();
        Memory offered = jobOnCluster.with(changes).effective().memoryPerNode();
        if (run.state() == RunState.OUT_OF_MEMORY && seen != null && offered != null && seen.exceeds(offered)) {
            notes.add(
                    "It had reached " + seen + " when it was killed, so expect it to need more than " + offered + ".");
        }
        if (!again.memoryKindKnown() && changes.stream().anyMatch(Change.OfMemory.class::isInstance)) {
            notes.add("If the script has --mem-per-cpu, replace that line: sbatch refuses it beside --mem.");
        }
        return notes;
    }

    /** What is not on record would be judged as the cluster's default, which the job may well not have had. */
    private static boolean isOnRecord(FindingTopic topic, Allocation held) {
        return switch (topic) {
            case MEMORY -> held.memory() != null;
            case TIME -> held.timeLimit() != null;
            case CPUS, NODES -> held.cpus() > 0;
            default -> true;
        };
    }

    /** A value that fits the nodes is no option for a run that is expected to need more. */
    private static Finding withoutCuts(Finding finding) {
        return finding.suggesting(finding.suggest().stream()
                .filter(Change.Other.class::isInstance)
                .toList());
    }

    private static List<String> history(ReviewedJob subject) {
        List<String> notes = new ArrayList<>();
        Duration inAll = subject.totalElapsed();
        if (!subject.interrupted().isEmpty()) {
            notes.add("The figures are of the last of " + (subject.interrupted().size() + 1) + " attempts"
                    + (inAll == null ? "" : ", which took " + Durations.format(inAll) + " in all")
                    + ". It may have carried on from the others, so its own time is not what the job needs.");
        }
        if (subject.olderJobsWithId() > 0) {
            notes.add("This id is on record " + (subject.olderJobsWithId() + 1) + " times. This is the latest.");
        }
        return notes;
    }
}

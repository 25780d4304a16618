package sadvise.analysis.job;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.UserAdvisor;
import sadvise.engine.Advice;
import sadvise.engine.Decision;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.choice.LinearScaling;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Submission;
import sadvise.notify.StepAdvice;
import sadvise.query.AuditQueries;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;
import sadvise.settings.JobSettings;

/** Reviews a job: what it used, and what the engine advises for its next run. */
public final class JobReviewer {
    private final DataSources sources;
    private final JobLookup found;
    private final UserAdvisor advisor;
    private final @Nullable Double scale;

    private JobReviewer(DataSources sources, JobLookup found, @Nullable Double scale) {
        this.sources = sources;
        this.found = found;
        this.advisor = new UserAdvisor(sources.session(), found.userData());
        this.scale = scale;
        advisor.history()
                .addAll(found.records().stream()
                        .map(JobRecord::run)
                        .filter(run -> run.state().hasEnded())
                        .toList());
    }

    /**
     * A review of the job with an id, or of each of its heterogeneous components.
     *
     * @param scale how many times the reviewed run's data the next run has, or null for the same work again
     */
    public static List<JobReview> review(DataSources sources, String id, @Nullable Double scale) throws InputException {
        JobLookup found = JobLookup.find(id, sources);
        JobReviewer reviewer = new JobReviewer(sources, found, scale);
        List<JobReview> reviews = new ArrayList<>();
        for (ReviewedJob job : ReviewedJob.of(id, found.records())) {
            reviews.add(reviewer.review(job));
        }
        return reviews;
    }

    private JobReview review(ReviewedJob recorded) throws InputException {
        RunningUsage live = RunningUsage.fetch(recorded.record(), sources);
        ReviewedJob job = live == null ? recorded : recorded.using(live.usage());
        OriginalRequest original = OriginalRequest.of(job.record(), found.queuedOptions(job.record()), advisor);
        Job again = original.resubmitted(job.run(), found.inputsOf(job.run()), advisor);
        Decision decision = advisor.decide(again, sources.resubmission());
        JobOnCluster request = decision.advice().jobOnCluster();

        AccountingConfig accounting = request.cluster().accounting();
        JobEfficiency efficiency = JobEfficiency.of(job, accounting, found.missing());
        PendingAnalysis pending = Stream.concat(Stream.of(job.record()), job.tasks().stream())
                .filter(task -> task.run().state() == RunState.PENDING)
                .findFirst()
                .map(task -> PendingAnalysis.of(
                        task,
                        request,
                        advisor.history().memoryFloor(request.submission(), request.effective()),
                        advisor.waits()))
                .orElse(null);
        JobVerdict verdict = pending != null && job.run().state() == RunState.PENDING
                ? new JobVerdict(JobVerdict.Kind.PENDING, pending.explanation())
                : JobVerdict.of(
                        job.run(),
                        efficiency,
                        original.chosenCpus(job.run().allocation(), request.cluster()),
                        request.ruleSettings().thresholds(),
                        accounting);

        List<Finding> findings = decision.findings().stream()
                .filter(finding -> isOnRecord(finding.topic(), job.run().allocation()))
                .toList();
        NextRun nextRun = new NextRun(
                job,
                decision,
                advisor.history(),
                other -> advisor.decide(again.withSubmission(other), Purpose.LIMITS_ONLY)
                        .rulings());
        List<NextRunSuggestion> next = List.of();
        List<String> notes = attemptNotes(job);
        notes.addAll(capNotes(job.run()));
        if (scale != null) {
            LinearScaling scaling = new LinearScaling(scale);
            next = nextRun.scaled(scaling);
            findings = onFullRun(request.with(NextRunSuggestion.changesOf(next)).submission(), again.settings());
            notes.add(NextRun.assumption(scaling));
        } else if (job.hasEnded()
                || (job.run().state().hasEnded() && !Advice.changesOf(findings).isEmpty())) {
            next = nextRun.suggestions(findings, original.taskLayoutKnown());
            workflowNote(decision, findings).ifPresent(notes::add);
        }
        notes.addAll(memoryCaveats(job.run(), original, request, NextRunSuggestion.changesOf(next)));
        FailureCause failure = job.isArray() ? null : FailureCause.of(job.record());
        ArraySpread array = job.isArray() ? ArraySpread.of(job.tasks()) : null;
        return new JobReview(job, efficiency, verdict, failure, array, live, pending, findings, next, scale, notes);
    }

    /** A workflow's author writes no sbatch options. */
    private static Optional<String> workflowNote(Decision decision, List<Finding> findings) {
        WorkflowStep step = WorkflowStep.of(decision.advice().jobOnCluster().submission());
        if (step == null || !step.tellsJobsApart()) {
            return Optional.empty();
        }
        WorkflowEngine engine = step.engine();
        return StepAdvice.of(step, decision.advice(), findings, List.of())
                .filter(advice -> !advice.settings().isEmpty())
                .map(advice -> "In " + engine.title() + ", give " + engine.describe(advice.name()) + " these: "
                        + String.join(" ", advice.settings()) + ". Or run \"sadvise history --export " + engine.word()
                        + "\", which also asks for more on a retry.");
    }

    /** The history is of tests, so the full run is checked only against the cluster and its limits. */
    private List<Finding> onFullRun(Submission full, JobSettings settings) {
        return advisor.decideWithoutHistory(Job.recorded(full, settings)).findings().stream()
                .map(finding -> finding.topic() == FindingTopic.MEMORY || finding.topic() == FindingTopic.TIME
                        ? withoutCuts(finding)
                        : finding)
                .toList();
    }

    private static List<String> memoryCaveats(
            Run run, OriginalRequest original, JobOnCluster jobOnCluster, List<Change> changes) {
        List<String> notes = new ArrayList<>();
        Memory seen = run.usage().peakPerNode();
        Memory offered = jobOnCluster.with(changes).effective().memoryPerNode();
        if (run.state() == RunState.OUT_OF_MEMORY && seen != null && offered != null && seen.exceeds(offered)) {
            notes.add(
                    "It had reached " + seen + " when it was killed, so expect it to need more than " + offered + ".");
        }
        if (!original.memoryKindKnown() && changes.stream().anyMatch(Change.OfMemory.class::isInstance)) {
            notes.add("If the script has --mem-per-cpu, replace that line: sbatch refuses it beside --mem.");
        }
        return notes;
    }

    /** What is not on record would be taken for the cluster's default, which the job may well not have had. */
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

    /** A cap in a pipe or a workflow is made without a word. */
    private List<String> capNotes(Run run) {
        CommandSession session = sources.session();
        Instant submit = run.submit();
        if (!sources.isLive()
                || !session.hasService()
                || submit == null
                || !run.user().equals(session.terminal().userName())) {
            return List.of();
        }
        try {
            return session
                    .ask(new AuditQueries.OwnCaps(
                            Objects.requireNonNullElse(run.arrayId(), run.id()), run.name(), submit))
                    .events()
                    .stream()
                    .map(cap ->
                            "The site's limit \"" + cap.limit() + "\" capped it at submission: " + cap.detail() + ".")
                    .distinct()
                    .toList();
        } catch (InputException serviceIsDown) {
            return List.of("Whether a site's limit capped it is unknown, as the site's service does not answer.");
        }
    }

    private static List<String> attemptNotes(ReviewedJob job) {
        List<String> notes = new ArrayList<>();
        Duration total = job.totalElapsed();
        if (!job.interrupted().isEmpty()) {
            notes.add("The figures are of the last of " + (job.interrupted().size() + 1) + " attempts"
                    + (total == null ? "" : ", which took " + Durations.format(total) + " in all")
                    + ". It may have carried on from the others, so its own time is not what the job needs.");
        }
        if (job.olderJobsWithId() > 0) {
            notes.add("This id is on record " + (job.olderJobsWithId() + 1) + " times. This is the latest.");
        }
        return notes;
    }
}

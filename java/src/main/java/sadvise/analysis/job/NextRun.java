package sadvise.analysis.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import sadvise.engine.Decision;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.UserHistory;
import sadvise.estimate.choice.CautionParameters;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.choice.KillRaise;
import sadvise.estimate.choice.LinearScaling;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.Submission;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Thresholds;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.settings.Setting;

/**
 * The request for a job's next run: the engine's advice, and for memory and time without any, the reason. It cuts
 * nothing itself. It doubles a limit that killed a job which the engine cannot recognise.
 */
final class NextRun {
    private final ReviewedJob job;
    private final Decision decision;
    private final JobOnCluster request;
    private final SimilarRuns similar;
    private final Function<Submission, List<Ruling>> limits;

    /** @param limits what the site's limits would do to the job with another request */
    NextRun(ReviewedJob job, Decision decision, UserHistory history, Function<Submission, List<Ruling>> limits) {
        this.limits = limits;
        this.job = job;
        this.decision = decision;
        this.request = decision.advice().jobOnCluster();
        this.similar = history.similarTo(request.submission(), request.effective());
    }

    List<NextRunSuggestion> suggestions(List<Finding> findings, boolean taskLayoutKnown) {
        List<NextRunSuggestion> all = new ArrayList<>();
        Set<Change> suggested = new HashSet<>();
        for (Finding finding : findings) {
            List<Change> changes =
                    finding.suggest().stream().filter(suggested::add).toList();
            if (!changes.isEmpty()) {
                all.add(new NextRunSuggestion(finding.topic(), changes, "as advised above"));
            }
        }
        if (suggested.stream().noneMatch(Change.OfMemory.class::isInstance)) {
            all.add(withoutAdvice(Resource.MEMORY, FindingTopic.MEMORY, findings));
        }
        if (suggested.stream().noneMatch(Change.OfTime.class::isInstance)) {
            all.add(withoutAdvice(Resource.TIME, FindingTopic.TIME, findings));
        }
        return killedTasksOnly(all)
                .orElseGet(() -> taskLayoutKnown
                        ? all
                        : all.stream().map(this::withTasks).toList());
    }

    /**
     * Where a limit killed only some of an array's tasks, the next run is those tasks with more of it. Cuts that suit the
     * other tasks are left out, as these have shown that they differ.
     */
    private Optional<List<NextRunSuggestion>> killedTasksOnly(List<NextRunSuggestion> all) {
        List<Run> tasks =
                job.isArray() ? job.tasks().stream().map(JobRecord::run).toList() : List.of(job.run());
        List<Run> killed = tasks.stream()
                .filter(run -> Resource.ALL.stream().anyMatch(resource -> resource.killed(run)))
                .toList();
        List<Integer> indices = Run.taskIndices(killed.stream());
        if (indices.isEmpty()
                || request.submission().readsArrayBounds()
                || (job.isArray() && killed.size() == tasks.size())) {
            return Optional.empty();
        }
        ArrayRequest array = Objects.requireNonNullElse(request.request().array(), new ArrayRequest("", 0, null));
        List<NextRunSuggestion> rerun = new ArrayList<>(List.of(NextRunSuggestion.of(
                FindingTopic.ARRAY,
                array.only(indices),
                "only the " + (indices.size() == 1 ? "task that was" : "tasks that were")
                        + " killed; put these options after sbatch, and leave the script as it is")));
        for (Resource resource : Resource.ALL) {
            if (killed.stream().noneMatch(resource::killed)) {
                continue;
            }
            FindingTopic topic = resource == Resource.MEMORY ? FindingTopic.MEMORY : FindingTopic.TIME;
            Optional<NextRunSuggestion> raise = all.stream()
                    .filter(each -> each.topic() == topic
                            && each.changes().size() == 1
                            && resource.givenBy(
                                            request.effective(), each.changes().get(0))
                                    > resource.asked(request.effective()))
                    .findFirst();
            if (raise.isEmpty()) {
                return Optional.empty();
            }
            rerun.add(raise.get());
        }
        return Optional.of(rerun);
    }

    /** The request for a full run, from a test on part of its data. */
    List<NextRunSuggestion> scaled(LinearScaling scaling) throws InputException {
        Run run = job.run();
        Duration took = job.totalElapsed();
        if (!job.hasEnded() || (job.state() != RunState.COMPLETED && job.state() != RunState.UNKNOWN)) {
            throw new InputException("--scale needs a test that completed, and job " + job.id() + " is " + job.state()
                    + "; without --scale, sadvise says what to change");
        }
        double peak = job.highestPeak();
        boolean sampled = run.elapsed() == null
                ? peak > 0
                : RunValidity.measuresNeed(
                        run, Resource.MEMORY, request.cluster().accounting());
        return List.of(
                sampled
                        ? NextRunSuggestion.of(
                                FindingTopic.MEMORY,
                                scaling.change(Resource.MEMORY, peak, request.effective()),
                                "the peak of " + Resource.MEMORY.format(peak) + " " + scaling.describe())
                        : NextRunSuggestion.keep(
                                FindingTopic.MEMORY,
                                "unknown, as "
                                        + (peak > 0
                                                ? "the test was too short for its peak to be trusted; run a longer one"
                                                : "the test's peak is not on record")),
                took == null || took.isZero()
                        ? NextRunSuggestion.keep(FindingTopic.TIME, "unknown, as the test has no run time on record")
                        : NextRunSuggestion.of(
                                FindingTopic.TIME,
                                scaling.change(Resource.TIME, (double) took.toSeconds(), request.effective()),
                                Durations.format(took) + " " + scaling.describe()));
    }

    static String assumption(LinearScaling scaling) {
        return "This assumes that memory and time grow linearly with the data, here " + scaling.factorText()
                + " times the test's. A program that streams its input needs less memory, and one that compares all pairs needs far more time.";
    }

    /** Beside a script's own --ntasks=16, a bare --cpus-per-task=4 would ask for 64 CPUs. */
    private NextRunSuggestion withTasks(NextRunSuggestion suggestion) {
        if (suggestion.changes().stream()
                .noneMatch(change -> change.option().name().equals("cpus-per-task"))) {
            return suggestion;
        }
        List<Change> changes = new ArrayList<>(suggestion.changes());
        changes.add(
                0, new Change.OfCount(Change.Count.NTASKS, request.effective().tasks()));
        return new NextRunSuggestion(
                suggestion.topic(), changes, suggestion.basis() + "; if it runs MPI ranks, lower --ntasks instead");
    }

    private NextRunSuggestion withoutAdvice(Resource resource, FindingTopic topic, List<Finding> findings) {
        if (findings.stream().anyMatch(finding -> finding.topic() == topic)) {
            return NextRunSuggestion.keep(topic, "see the finding above");
        }
        if (!resource.killed(job.run()) || resource.asked(job.run()) == 0) {
            return NextRunSuggestion.keep(topic, whyNoCut(resource));
        }
        if (similar.isNamed() && !similar.recent().isEmpty()) {
            return NextRunSuggestion.keep(topic, whyNoRaise(resource));
        }
        return KillRaise.of(resource, request.effective(), request.eligibleNodes())
                .map(raise -> withinLimits(resource, topic, raise))
                .orElse(NextRunSuggestion.keep(topic, "its partition has no more"));
    }

    private NextRunSuggestion withinLimits(Resource resource, FindingTopic topic, Change raise) {
        for (Ruling ruling : limits.apply(request.with(List.of(raise)).submission())) {
            if (ruling.binds() && ruling.violations().stream().anyMatch(violation -> violation.topic() == topic)) {
                String limit = "the site's limit \"" + ruling.limit().name() + "\"";
                return ruling.fixes().stream()
                        .filter(fix -> fix.getClass() == raise.getClass()
                                && resource.givenBy(request.effective(), fix) > resource.asked(request.effective()))
                        .findFirst()
                        .map(fix -> NextRunSuggestion.of(topic, fix, "the most that " + limit + " allows"))
                        .orElse(NextRunSuggestion.keep(topic, limit + " allows no more"));
            }
        }
        return NextRunSuggestion.of(
                topic, raise, "double the limit that killed it, or the most that its partition has");
    }

    private String whyNoRaise(Resource resource) {
        String rule = resource == Resource.MEMORY ? "mem-oom" : "time-timeout";
        if (isMuted(rule)) {
            return muted(rule);
        }
        return "no more is advised, as it "
                + (resource == Resource.TIME ? "hung, runs to its limit on purpose, or " : "") + "has finished since";
    }

    private String whyNoCut(Resource resource) {
        Run run = job.run();
        boolean memory = resource == Resource.MEMORY;
        if (!job.hasEnded()) {
            return "some tasks have not ended, and the first to end are the short ones";
        }
        if (!RunValidity.measuresNeed(run, resource, request.cluster().accounting())
                || run.state() == RunState.TIMEOUT) {
            boolean finished = run.state() == RunState.COMPLETED || run.state() == RunState.UNKNOWN;
            return !finished
                    ? "a run that was cut short does not show its need"
                    : resource.needed(run) == 0 ? "its use is unknown" : "it was too short for its peak to be trusted";
        }
        if (resource.asked(run) == 0) {
            return "it had no limit on record";
        }
        if (memory
                && (request.effective().wholeNodes()
                        || !request.cluster().scheduling().reservesMemory())) {
            return "asking for less would free none here";
        }
        Thresholds thresholds = request.ruleSettings().thresholds();
        if (resource.needed(run) >= (memory ? thresholds.memOver() : thresholds.timeOver()) * resource.asked(run)) {
            return "it fits";
        }
        Duration plan = decision.advice().plannedTime();
        if (!memory && plan != null) {
            return "the scheduler plans it for " + Durations.format(plan) + ", so a lower limit would gain nothing";
        }
        String rule = memory ? "mem-over" : "time-over";
        if (isMuted(rule)) {
            return muted(rule);
        }
        String runs = "with " + Plural.of(similar.recent().size(), "similar run") + " to go by, ";
        Double risk = similar.leastRisk(resource);
        return risk != null
                        && risk
                                > CautionParameters.of(request.ruleSettings().caution())
                                        .mostRisk()
                ? runs + "even a mild cut has " + EvidenceText.chance(risk)
                        + " chance of killing it; more runs like this one would allow a cut"
                : runs + "no cut is both safe and worth it";
    }

    private static String muted(String rule) {
        return "your settings turn this advice off, by muting " + rule;
    }

    private boolean isMuted(String rule) {
        return decision.preferences().get(Setting.MUTE).contains(rule);
    }
}

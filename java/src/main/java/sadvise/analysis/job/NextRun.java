package sadvise.analysis.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.engine.Advice;
import sadvise.estimate.Resource;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.evidence.CpuUse;
import sadvise.estimate.evidence.RunValidity;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.scheduler.slurm.accounting.JobRecord;

/**
 * Sizes the next run. The advice has the first word. Where it is silent only because the job has hardly any history, as
 * after a test run, the run's own figures are given with a plain margin.
 */
final class NextRun {
    static final double MARGIN = 1.3;
    /** With this many other runs to go by, the advice's silence is a judgement. */
    private static final int ENOUGH_OTHER_RUNS = 4;

    private static final int FEWEST_FREED_CPUS = 2;

    private final ReviewedJob subject;
    private final Run run;
    private final JobOnCluster jobOnCluster;
    private final Advice advice;
    private final SimilarRuns similar;
    private final List<Run> others;

    NextRun(ReviewedJob subject, Advice advice, SimilarRuns similar) {
        this.subject = subject;
        this.advice = advice;
        this.similar = similar;
        run = subject.run();
        jobOnCluster = advice.jobOnCluster();
        others = similar.recent().stream()
                .filter(other -> !other.id().equals(run.id()) && !subject.id().equals(other.arrayId()))
                .toList();
    }

    List<NextRunSuggestion> suggestions(JobVerdict verdict, boolean formKnown) {
        List<NextRunSuggestion> all = new ArrayList<>();
        Set<Change> said = new HashSet<>();
        for (Finding finding : advice.findings()) {
            List<Change> changes = finding.suggest().stream().filter(said::add).toList();
            if (!changes.isEmpty()) {
                all.add(new NextRunSuggestion(finding.topic(), changes, "as " + finding.rule() + " advises"));
            }
        }
        double slowdown = 1;
        if ((all.isEmpty() || advice.findings().stream().allMatch(NextRun::cutsALimit))
                && verdict.kind() == JobVerdict.Kind.IDLE
                && isOwnToSize()
                && RunValidity.measuresNeed(
                        run, Resource.TIME, jobOnCluster.cluster().accounting())) {
            slowdown = cutCpus(all, formKnown);
        }
        JobOnCluster next = jobOnCluster.with(NextRunSuggestion.changesOf(all));
        if (said.stream().noneMatch(Change.OfMemory.class::isInstance)) {
            all.add(memory(next));
        }
        if (said.stream().noneMatch(Change.OfTime.class::isInstance)) {
            all.add(time(slowdown));
        }
        return formKnown ? all : all.stream().map(this::withTasks).toList();
    }

    private static boolean cutsALimit(Finding finding) {
        return finding.rule().equals("mem-over") || finding.rule().equals("time-over");
    }

    /** Beside a script's own --ntasks=16, a bare --cpus-per-task=4 would ask for 64 CPUs. */
    private NextRunSuggestion withTasks(NextRunSuggestion suggestion) {
        if (suggestion.changes().stream()
                .noneMatch(change -> change.option().name().equals("cpus-per-task"))) {
            return suggestion;
        }
        List<Change> changes = new ArrayList<>(suggestion.changes());
        changes.add(
                0,
                new Change.OfCount(Change.Count.NTASKS, jobOnCluster.effective().tasks()));
        return new NextRunSuggestion(
                suggestion.topic(), changes, suggestion.basis() + "; if it runs MPI ranks, lower --ntasks instead");
    }

    private boolean isOwnToSize() {
        return others.size() < ENOUGH_OTHER_RUNS && subject.hasEnded();
    }

    /** Adds a suggestion of fewer nodes or CPUs, if one is safe. Returns how many times as long the job may then take. */
    private double cutCpus(List<NextRunSuggestion> into, boolean formKnown) {
        EffectiveRequest effective = jobOnCluster.effective();
        Request request = jobOnCluster.request();
        double busy = Stream.concat(
                        Stream.concat(Stream.of(run), subject.tasks().stream().map(JobRecord::run)), others.stream())
                .map(Run::busyCpus)
                .filter(Objects::nonNull)
                .max(Double::compare)
                .orElse(Double.NaN);
        if (effective.nodes() > 1 && Objects.equals(run.usage().workingNodes(), 1)) {
            into.add(oneNode());
            return 1;
        }
        if (effective.wholeNodes()
                || effective.gpus() > 0
                || !(busy < jobOnCluster.ruleSettings().thresholds().cpuIdle() * effective.cpus())) {
            return 1;
        }
        CpuUse use = new CpuUse(List.of(run), busy, busy, Objects.requireNonNullElse(run.elapsed(), Duration.ZERO));
        int wanted = use.cpusNeeded(jobOnCluster.ruleSettings().caution());
        Change change = effective.cpus() > effective.tasks()
                ? new Change.OfCount(Change.Count.CPUS_PER_TASK, (wanted + effective.tasks() - 1) / effective.tasks())
                : new Change.OfCount(
                        request.ntasks() != null ? Change.Count.NTASKS : Change.Count.NTASKS_PER_NODE, wanted);
        EffectiveRequest after = jobOnCluster.with(List.of(change)).effective();
        boolean tiedToUnknownNeed = isMemoryTied()
                && !RunValidity.measuresNeed(
                        run, Resource.MEMORY, jobOnCluster.cluster().accounting());
        double slowdown = CpuUse.slowdown(busy, effective.cpus(), after.cpus());
        // The advised memory and time were worked out for the CPUs that the job had.
        boolean upsetsAdvice = !into.isEmpty()
                && ((isMemoryTied() && isAdvised(FindingTopic.MEMORY))
                        || (isAdvised(FindingTopic.TIME) && !fitsAdvisedTime(slowdown)));
        if (effective.cpus() - after.cpus() < FEWEST_FREED_CPUS
                || upsetsAdvice
                || tiedToUnknownNeed
                || (effective.cpus() == effective.tasks() && (effective.nodes() > 1 || !formKnown))) {
            return 1;
        }
        into.add(NextRunSuggestion.of(
                FindingTopic.CPUS,
                change,
                JobEfficiency.busy(busy) + " busy"
                        + (use.isOneCore() ? "" : " on average, with room for busier phases")));
        return slowdown;
    }

    private NextRunSuggestion oneNode() {
        return new NextRunSuggestion(
                FindingTopic.NODES,
                jobOnCluster.toOneNode(),
                "it worked on one node; to use the others, start the work with srun. Slurm does not see work started by ssh");
    }

    private boolean fitsAdvisedTime(double slowdown) {
        double took = (double) Objects.requireNonNullElse(subject.totalElapsed(), Duration.ZERO)
                .toSeconds();
        return slowdown == 1 || MARGIN * slowdown * need(Resource.TIME, took) <= Resource.TIME.of(advice.advised());
    }

    private boolean isMemoryTied() {
        MemoryRequest memory = jobOnCluster.effective().memory();
        return memory != null && memory.kind() == MemoryRequest.Kind.PER_CPU;
    }

    private NextRunSuggestion memory(JobOnCluster next) {
        EffectiveRequest effective = next.effective();
        double asked = Resource.MEMORY.asked(run);
        if (run.state() == RunState.OUT_OF_MEMORY && asked > 0 && !isAdvised(FindingTopic.MEMORY)) {
            Memory largest = EligibleNodes.of(next.request(), next.submission().user(), next.cluster())
                    .largestMemory();
            Change.OfMemory doubled = effective.memoryAtLeast(
                    Resource.memory(Math.max(2 * asked, MARGIN * similar.largestNeed(Resource.MEMORY))));
            return largest != null && effective.perNode(doubled).exceeds(largest)
                    ? NextRunSuggestion.of(
                            FindingTopic.MEMORY, effective.memoryAtMost(largest), "the most that a node on offer has")
                    : NextRunSuggestion.of(FindingTopic.MEMORY, doubled, "at least double the limit that killed it");
        }
        String obstacle = obstacle(Resource.MEMORY, FindingTopic.MEMORY);
        if (!obstacle.isEmpty()) {
            return NextRunSuggestion.keep(FindingTopic.MEMORY, obstacle);
        }
        double need = need(Resource.MEMORY, subject.highestPeak());
        Change.OfMemory change = effective.memoryAtLeast(Resource.memory(MARGIN * need));
        boolean shrank = Resource.MEMORY.asked(effective) < Resource.MEMORY.asked(jobOnCluster.effective());
        if (!shrank && asked > 0) {
            if (effective.wholeNodes() || !next.cluster().scheduling().reservesMemory()) {
                return NextRunSuggestion.keep(FindingTopic.MEMORY, "asking for less would free none here");
            }
            if (need >= jobOnCluster.ruleSettings().thresholds().memOver() * asked
                    || effective.perNode(change).mib() >= asked) {
                return NextRunSuggestion.keep(FindingTopic.MEMORY, "it fits");
            }
        }
        return NextRunSuggestion.of(
                FindingTopic.MEMORY,
                change,
                "the peak of " + Resource.MEMORY.format(need)
                        + (run.allocation().nodes() > 1 ? " on a node" : "") + " plus 30%, rounded up");
    }

    private NextRunSuggestion time(double slowdown) {
        double asked = Resource.TIME.asked(run);
        Duration most = EligibleNodes.of(
                        jobOnCluster.request(), jobOnCluster.submission().user(), jobOnCluster.cluster())
                .maxTime();
        if (run.state() == RunState.TIMEOUT && asked > 0 && !isAdvised(FindingTopic.TIME)) {
            if (!similar.recent().isEmpty()) {
                return NextRunSuggestion.keep(
                        FindingTopic.TIME,
                        "no more is advised, as it hung, runs to its limit on purpose, or has finished since");
            }
            return NextRunSuggestion.of(
                    FindingTopic.TIME,
                    new Change.OfTime(atMost(Rounding.up(Resource.time(2 * asked)), most)),
                    "double the limit that it reached, within its partition's");
        }
        String obstacle = obstacle(Resource.TIME, FindingTopic.TIME);
        Duration took = subject.totalElapsed();
        if (!obstacle.isEmpty() || took == null) {
            return NextRunSuggestion.keep(FindingTopic.TIME, obstacle);
        }
        double need = need(Resource.TIME, (double) took.toSeconds());
        Duration limit = atMost(Rounding.up(Resource.time(MARGIN * slowdown * need)), most);
        boolean longer = (slowdown > 1 || !subject.interrupted().isEmpty()) && limit.toSeconds() > asked;
        if (asked > 0
                && !longer
                && (need >= jobOnCluster.ruleSettings().thresholds().timeOver() * asked
                        || limit.toSeconds() >= asked)) {
            return NextRunSuggestion.keep(FindingTopic.TIME, "it fits");
        }
        return NextRunSuggestion.of(
                FindingTopic.TIME,
                new Change.OfTime(limit),
                Resource.TIME.format(need) + (subject.interrupted().isEmpty() ? "" : " over all attempts")
                        + (slowdown > 1 ? String.format(Locale.ROOT, ", times %.1f for fewer CPUs,", slowdown) : "")
                        + " plus 30%, rounded up");
    }

    /** Why this run cannot size a resource by itself, or nothing. */
    private String obstacle(Resource resource, FindingTopic topic) {
        if (isAdvised(topic)) {
            return "see the finding above";
        }
        if (!subject.hasEnded()) {
            return "some tasks have not ended, and the first to end are the short ones";
        }
        if (!RunValidity.measuresNeed(run, resource, jobOnCluster.cluster().accounting())
                || run.state() == RunState.TIMEOUT) {
            boolean finished = run.state() == RunState.COMPLETED || run.state() == RunState.UNKNOWN;
            return !finished
                    ? "a run that was cut short does not show its need"
                    : resource.needed(run) == 0 ? "its use is unknown" : "it was too short for its peak to be trusted";
        }
        return isOwnToSize()
                ? ""
                : "over your last " + similar.recent().size() + " runs of it, no change is both safe and worth it";
    }

    /** No plain margin goes below what another run, or a task's earlier attempts, needed. */
    private double need(Resource resource, double own) {
        return others.stream()
                .mapToDouble(resource::needed)
                .reduce(subject.isArray() ? Math.max(own, similar.largestNeed(resource)) : own, Math::max);
    }

    private boolean isAdvised(FindingTopic topic) {
        return advice.findings().stream().anyMatch(finding -> finding.topic() == topic);
    }

    private static Duration atMost(Duration wanted, @Nullable Duration most) {
        return most != null && wanted.compareTo(most) > 0 ? most : wanted;
    }
}

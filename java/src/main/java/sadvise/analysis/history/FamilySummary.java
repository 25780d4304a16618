package sadvise.analysis.history;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.engine.Advice;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.rule.Finding;

/**
 * One user's runs of one job, and the advice that its latest request would get now.
 *
 * @param name differs from that of the user's other families
 * @param runs in the order of submission
 * @param size the figures that the advice changes
 * @param gain what the advice would have freed on these runs, and the kills that it answers
 * @param comparable false for interactive sessions and unknown commands, which get no advice
 */
public record FamilySummary(
        String name,
        List<Run> runs,
        UsageTotals usage,
        LatestRequest request,
        boolean comparable,
        List<Finding> findings,
        ResourceAmounts size,
        Savings gain) {
    public FamilySummary(
            String name,
            List<Run> runs,
            UsageTotals usage,
            LatestRequest request,
            boolean comparable,
            List<Finding> findings,
            ResourceAmounts size) {
        this(
                name,
                runs,
                usage,
                request,
                comparable,
                findings,
                size,
                runs.stream().map(run -> gainOn(run, runs, size)).reduce(Savings.NONE, Savings::plus));
    }

    public Submission latest() {
        return request.submission();
    }

    public String user() {
        return latest().user().name();
    }

    public Run last() {
        return runs.get(runs.size() - 1);
    }

    /** In MiB per node. */
    public ResourceSummary memory() {
        return of(Measure.MEMORY);
    }

    /** In seconds, over the runs with as many CPUs as the latest. */
    public ResourceSummary time() {
        return of(Measure.TIME);
    }

    /** CPUs held, against the mean number that were busy in the runs with as many. */
    public ResourceSummary cpus() {
        return of(Measure.CPUS);
    }

    public ResourceSummary of(Measure measure) {
        return ResourceSummary.of(measure, last(), size, measure == Measure.MEMORY ? runs : runsWithSameCpus());
    }

    Savings gainOn(Run run) {
        return gainOn(run, runs, size);
    }

    private static Savings gainOn(Run run, List<Run> runs, ResourceAmounts size) {
        return size.equals(ResourceAmounts.NONE)
                ? Savings.NONE
                : Savings.expected(run, runs.get(runs.size() - 1), size);
    }

    /** The options that advice changes. */
    public List<Change> suggested() {
        return Advice.changesOf(findings);
    }

    /** The request after following the advice. */
    public Request advised() {
        return latest().request().with(suggested());
    }

    /** The whole of the advised request's size, as options: those that advice changes, and those that it keeps. */
    public List<Change> settings() {
        Request request = advised();
        MemoryRequest memory = request.memory();
        Duration time = request.time() == null ? null : request.time().length();
        Stream<@Nullable Change> size = Stream.of(
                count(Change.Count.NODES, request.nodes()),
                count(Change.Count.NTASKS, request.ntasks()),
                count(Change.Count.CPUS_PER_TASK, request.cpusPerTask()),
                memory == null ? null : new Change.OfMemory(memory),
                time == null ? null : new Change.OfTime(time));
        return Stream.concat(size.filter(Objects::nonNull), suggested().stream())
                .distinct()
                .toList();
    }

    /** All runs, if none with the latest count has ended. */
    private List<Run> runsWithSameCpus() {
        int cpus = last().allocation().cpus();
        List<Run> same = runs.stream()
                .filter(run ->
                        run.state().hasEnded() && run.allocation().cpus() == cpus && Resource.TIME.needed(run) > 0)
                .toList();
        return same.isEmpty() ? runs : same;
    }

    private static @Nullable Change count(Change.Count what, @Nullable Integer count) {
        return count == null ? null : new Change.OfCount(what, count);
    }
}

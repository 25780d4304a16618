package sadvise.estimate;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import sadvise.cluster.AccountingConfig;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.Durations;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.RequestBuilder;
import sadvise.job.Submission;
import sadvise.job.TimeLimit;
import sadvise.job.User;

/** Builds the runs and submissions of one made-up user. Each run is submitted a day after the one before. */
public final class TestRuns {
    public static final Instant START = Instant.parse("2025-03-01T08:00:00Z");
    public static final AccountingConfig SAMPLED =
            new AccountingConfig(true, true, Duration.ofSeconds(1), AccountingConfig.PageCache.NOT_COUNTED, false);

    private final List<Run> all = new ArrayList<>();
    private Instant now = START;
    private Duration gap = Duration.ofDays(1);
    private String name = "align";
    private CommandSignature signature = CommandSignature.UNKNOWN;
    private RunState state = RunState.COMPLETED;
    private String memory = "10G";
    private String peak = "7G";
    private String limit = "2:00:00";
    private String elapsed = "1:20:00";
    private int cpus = 1;
    private int nodes = 1;
    private int workingNodes = 1;
    private int gpus;
    private Double busy;
    private Integer gpuUtilisation;
    private Memory gpuMemory;
    private Memory disk;
    private String prefix;
    private int task;
    private String sameId;

    public static Memory size(String text) {
        return Memory.parseOption(text).orElseThrow();
    }

    public static Duration length(String text) {
        return Durations.parse(text).orElseThrow();
    }

    public TestRuns named(String value) {
        name = value;
        return this;
    }

    public TestRuns signed(CommandSignature value) {
        signature = value;
        return this;
    }

    public TestRuns state(RunState value) {
        state = value;
        return this;
    }

    /** Memory per node. */
    public TestRuns memory(String used, String asked) {
        peak = used;
        memory = asked;
        return this;
    }

    public TestRuns time(String used, String asked) {
        elapsed = used;
        limit = asked;
        return this;
    }

    public TestRuns cpus(double used, int asked) {
        busy = used;
        cpus = asked;
        return this;
    }

    public TestRuns nodes(int used, int asked) {
        workingNodes = used;
        nodes = asked;
        return this;
    }

    public TestRuns gpus(Integer utilisation, int asked) {
        gpuUtilisation = utilisation;
        gpus = asked;
        return this;
    }

    public TestRuns gpuMemory(String peak) {
        gpuMemory = size(peak);
        return this;
    }

    public TestRuns disk(String traffic) {
        disk = size(traffic);
        return this;
    }

    /** Submits the runs that follow in the same second. */
    public TestRuns together() {
        gap = Duration.ZERO;
        return this;
    }

    /** Leaves this long after each run that follows. */
    public TestRuns every(Duration value) {
        gap = value;
        return this;
    }

    /** Ends a batch. */
    public TestRuns apart() {
        gap = Duration.ofDays(1);
        now = now.plus(gap);
        return this;
    }

    /** Makes the runs that follow the tasks of one array, from index 1. */
    public TestRuns array(String id) {
        prefix = id + "_";
        task = 0;
        return together();
    }

    /** Makes the runs that follow the components of one heterogeneous job. */
    public TestRuns componentsOf(String id) {
        prefix = id + "+";
        task = -1;
        return together();
    }

    /** Makes the runs that follow the attempts of one job. */
    public TestRuns attemptsOf(String id) {
        sameId = id;
        return this;
    }

    public TestRuns add(int count) {
        for (int i = 0; i < count; i++) {
            next();
        }
        return this;
    }

    public Run next() {
        String rawId = sameId != null ? sameId : Integer.toString(100 + all.size());
        Duration took = length(elapsed);
        Usage usage = new Usage(
                Duration.ofMillis((long) (took.toMillis() * (busy == null ? cpus : busy))),
                size(peak).times(workingNodes),
                size(peak),
                workingNodes,
                disk,
                gpuUtilisation,
                gpuMemory);
        Run run = new Run(
                "",
                prefix == null ? rawId : prefix + ++task,
                rawId,
                "user",
                "",
                "",
                "",
                name,
                state,
                now,
                null,
                now,
                state.hasEnded() ? now.plus(took) : null,
                took,
                new Allocation(cpus, nodes, gpus, size(memory).times(nodes), new TimeLimit.Limited(length(limit))),
                state.hasEnded() ? usage : Usage.UNKNOWN,
                signature);
        all.add(run);
        now = now.plus(gap);
        return run;
    }

    public List<Run> all() {
        return List.copyOf(all);
    }

    /** When the next run will be submitted. */
    public Instant now() {
        return now;
    }

    public UserHistory history() {
        return history(SAMPLED);
    }

    public UserHistory history(AccountingConfig accounting) {
        UserHistory history = new UserHistory(accounting);
        history.addAll(all);
        return history;
    }

    /** What the next run would ask for. */
    public RequestBuilder request() {
        RequestBuilder request = Request.builder()
                .name(name)
                .memory(MemoryRequest.perNode(size(memory)))
                .time(new TimeLimit.Limited(length(limit)))
                .gpus(gpus == 0 ? null : new GpuRequest(GpuRequest.Scope.GRES, "", gpus));
        return nodes == 1
                ? request.cpusPerTask(cpus)
                : request.nodes(nodes).maxNodes(nodes).ntasks(cpus);
    }

    public Submission submission() {
        return submission(request());
    }

    /** A submission made after every run so far has ended. */
    public Submission submission(RequestBuilder request) {
        Instant at = all.stream()
                .map(Run::end)
                .filter(Objects::nonNull)
                .filter(now::isBefore)
                .max(Comparator.naturalOrder())
                .map(end -> end.plusSeconds(1))
                .orElse(now);
        return new Submission(User.named("user"), at, request.build(), signature, "/work", null, "", null);
    }
}

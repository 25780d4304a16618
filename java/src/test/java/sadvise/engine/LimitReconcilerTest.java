package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.estimate.TestRuns;
import sadvise.estimate.waits.WaitFigures;
import sadvise.history.ResourceAmounts;
import sadvise.history.RunState;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.lab.Examples;
import sadvise.policy.LimitFixes;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.settings.JobSettings;

/** Whatever is suggested, by advice or by a limit, the limits then accept. */
class LimitReconcilerTest {
    private static final Cluster CLUSTER = Examples.cluster("""
            default_mem_per_cpu = "2G"
            [[partition]]
            name = "all"
            default = true
            default_time = "1:00:00"
            max_time = "4-00:00:00"
            [[nodes]]
            count = 50
            cpus = 32
            memory = "64G"
            gpus = 4
            [[nodes]]
            count = 10
            cpus = 32
            memory = "256G"
            gpus = 4
            """);

    private static final List<String> BOUNDS = List.of(
            "max_mem = \"12G\"",
            "max_mem = \"40G\"",
            "max_time = \"3h\"",
            "max_time = \"20h\"",
            "max_cpus = 6",
            "max_gpus = 2",
            "max_array_width = 20",
            "max_mem_per_cpu = \"3G\"",
            "max_cpus_per_gpu = 4",
            "max_mem_per_gpu = \"16G\"",
            "max_mem_ratio = 4",
            "max_mem_ratio = 1.5",
            "max_time_ratio = 3",
            "max_cpu_ratio = 2",
            "max_unused_gb_hours = 100");

    private static final Purpose SUBMIT = new Purpose(Purpose.Kind.SUBMIT, true, false);

    private final Random random = new Random(13);
    private TestRuns runs = new TestRuns();
    private Policy policy = Policy.NONE;
    private String mode = "warn";
    private String commands = "";

    private void limits(String action, String... bounds) throws InputException {
        limits(Stream.of(bounds)
                .map(bound -> bound + "\naction = \"" + action + "\"")
                .toList());
    }

    private void limits(List<String> limits) throws InputException {
        policy = SiteConfig.parse(
                        "site",
                        IntStream.range(0, limits.size())
                                .mapToObj(i -> "[[limit]]\nname = \"l" + i + "\"\n" + limits.get(i) + "\n")
                                .collect(Collectors.joining()))
                .policy();
    }

    private Decision decide(Request request, Purpose purpose) {
        return new ContextLoader(
                        SiteConfig.ABSENT,
                        UserConfig.ABSENT,
                        List.of(),
                        CLUSTER,
                        policy,
                        () -> UserLimitRecord.EMPTY,
                        Guards.NONE,
                        WaitFigures.NONE,
                        Assertions::fail)
                .decide(
                        Job.recorded(
                                runs.submission(request.toBuilder()).withScriptText(commands),
                                JobSettings.read("", null, Map.of("SADVISE_MODE", mode))),
                        runs.history(),
                        Context.Coverage.COMPLETE,
                        purpose);
    }

    private List<Finding> advice() {
        return decide(runs.request().build(), Purpose.CHECK).advice().findings();
    }

    @Test
    void aCautiousCutGoesOnDownToWhatARatioAllows() throws InputException {
        runs.memory("200M", "60G").add(3);
        Memory cautious = JobOnCluster.of(runs.submission(), CLUSTER, RuleSettings.DEFAULT)
                .with(Advice.changesOf(advice()))
                .effective()
                .memoryPerNode();
        assertThat(cautious).isGreaterThan(Memory.ofGib(1));
        limits("refuse", "max_mem_ratio = 4");
        assertThat(Examples.suggested(advice())).isEqualTo("--mem=1G");
    }

    @Test
    void aRaiseStopsAtTheLimitAndIsWithdrawnThere() throws InputException {
        runs.memory("10G", "10G").state(RunState.OUT_OF_MEMORY).add(1);
        limits("refuse", "max_mem = \"12G\"");
        assertThat(Examples.suggested(advice())).isEqualTo("--mem=12G");
        limits("refuse", "max_mem = \"10G\"");
        assertThat(Examples.suggested(advice())).isEmpty();
        assertThat(advice().get(0).message()).contains("the site's limit \"l0\" does not allow --mem=");
        limits("warn", "max_mem = \"10G\"");
        assertThat(Examples.suggested(advice())).startsWith("--mem=");
    }

    @Test
    void aCapThatWouldBreakAnotherLimitAsksForAReason() throws InputException {
        runs.cpus(1, 16).memory("1G", "32G");
        limits(List.of("max_cpus = 4\naction = \"cap\"", "max_mem_per_cpu = \"2G\"\naction = \"refuse\""));
        Ruling ruling = decide(runs.request().build(), Purpose.CHECK).rulings().get(0);
        assertThat(ruling.result()).isEqualTo(Ruling.Result.NEEDS_REASON);
        assertThat(AdviceText.options(ruling.fixes())).isEqualTo("--cpus-per-task=4 --mem=8G");
    }

    @Test
    void aCappedJobIsWarnedOfTheSizeThatGoesIn() throws InputException {
        runs.cpus(1, 8).memory("1G", "60G");
        limits(List.of("max_mem = \"32G\"\naction = \"cap\"", "max_mem_per_cpu = \"6G\"", "max_mem_per_cpu = \"2G\""));
        assertThat(decide(runs.request().build(), SUBMIT).rulings())
                .extracting(ruling -> ruling.result() + " " + ruling.summary())
                .containsExactly(
                        "CAPPED 60G a node is over the limit of 32G a node",
                        "WARNED 4G a CPU is over the limit of 2G a CPU");
    }

    @Test
    void aCapThatWouldStopTheJobsOwnStepOrSendItsSignalAsksForAReason() throws InputException {
        runs.memory("1G", "60G").time("1:00", "1-0");
        limits("cap", "max_mem = \"32G\"", "max_time = \"1h\"");
        assertThat(decide(runs.request().build(), SUBMIT).stops()).isFalse();
        assertThat(decide(runs.request().signalLead(Duration.ofHours(2)).build(), SUBMIT)
                        .stops())
                .isTrue();
        commands = "srun --mem=50G fit";
        assertThat(decide(runs.request().build(), SUBMIT).stops()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "srun python fit.py -c 8; fit --memory 3G, true, true",
        "echo $SLURM_MEM_PER_NODE, true, true",
        "srun fit # --mem=3G, true, true",
        "O=(--exact --mem=3G); srun \"${O[@]}\" fit, false, true",
        "echo 1 | xargs srun --mem 3G fit, false, true",
        "export SLURM_MEM_PER_NODE=3000; srun fit, false, true",
        "java -Xmx$((SLURM_MEM_PER_NODE-1024))m Fit, false, true",
        "bash -c \"srun -n 1 -c 4 fit\", true, false",
        "N=8; srun -c $N fit, true, false",
        "srun --mem=0 -c $SLURM_CPUS_PER_TASK fit, true, true",
        "srun --mem=3G fit, false, true",
        "M=2G; srun --exact --mem-per-cpu=$M fit & wait, false, true",
        "time srun -c8 fit, true, false"
    })
    void nothingIsCutThatAStepOfTheJobAsksFor(String script, boolean cutsMemory, boolean cutsCpus) {
        runs.cpus(0.9, 16).memory("400M", "60G").add(5);
        commands = script;
        String suggested = Examples.suggested(advice());
        assertThat(List.of(suggested.contains("--mem"), suggested.contains("--cpus")))
                .containsExactly(cutsMemory, cutsCpus);
        assertThat(advice())
                .filteredOn(finding -> finding.suggest().isEmpty())
                .allMatch(finding -> finding.message().contains("by hand before you ask for --"));
    }

    @Test
    void whatIsSuggestedForSeededJobsIsAccepted() throws InputException {
        int advised = 0;
        int altered = 0;
        int fixed = 0;
        for (int round = 0; round < 600; round++) {
            Request request = randomJob();
            mode = pick("warn", "warn", "apply");
            policy = Policy.NONE;
            List<Change> unlimited = decide(request, Purpose.CHECK).advice().changes();
            limits(Stream.generate(() -> BOUNDS.get(random.nextInt(BOUNDS.size())) + "\naction = \""
                            + pick("refuse", "justify", "cap") + "\"")
                    .limit(1 + random.nextInt(3))
                    .toList());
            Decision decision = decide(request, Purpose.CHECK);
            Decision submitted = decide(request, new Purpose(Purpose.Kind.SUBMIT, true, false));
            mode = "warn";
            String where = "round " + round + ": "
                    + ResourceAmounts.of(decision.advice().jobOnCluster().effective()) + " under "
                    + policy.limits().stream()
                            .map(limit -> limit.action() + " " + limit.conditions())
                            .toList() + ": " + decision.advice().changes();
            Set<String> before = exceeded(request, List.of());

            // Advice adds no violation, and leaves none on a resource that it changes.
            List<Finding> suggesting = decision.advice().findings().stream()
                    .filter(finding -> !finding.suggest().isEmpty())
                    .toList();
            for (Finding finding : suggesting) {
                for (List<Change> followed :
                        List.of(finding.suggest(), decision.advice().changes())) {
                    assertThat(exceeded(request, followed))
                            .as(where)
                            .isSubsetOf(before)
                            .noneMatch(each -> each.endsWith(finding.topic().label()));
                }
            }
            advised += suggesting.isEmpty() ? 0 : 1;
            altered += decision.advice().changes().equals(unlimited) ? 0 : 1;

            // A job that goes in is within the limits, and so is one that follows every fix of a refusal.
            List<Change> applied = Advice.changesOf(submitted.toApply());
            if (!submitted.stops()) {
                assertThat(exceeded(
                                request,
                                Stream.concat(applied.stream(), submitted.caps().stream())
                                        .toList()))
                        .as(where)
                        .isEmpty();
            } else if (submitted.rulings().stream()
                    .flatMap(ruling -> ruling.violations().stream())
                    .noneMatch(violation -> violation.fixes().isEmpty())) {
                Stream<Change> fixes = submitted.rulings().stream().flatMap(ruling -> ruling.fixes().stream());
                assertThat(exceeded(
                                request, Stream.concat(applied.stream(), fixes).toList()))
                        .as(where)
                        .isEmpty();
                fixed++;
            }
        }
        assertThat(List.of(advised, altered, fixed))
                .as("jobs advised, advice altered, refusals fixed")
                .allMatch(count -> count > 50);
    }

    private Set<String> exceeded(Request request, List<Change> changes) {
        return decide(LimitFixes.apply(request, changes), Purpose.LIMITS_ONLY).rulings().stream()
                .flatMap(ruling -> ruling.violations().stream()
                        .map(violation ->
                                ruling.limit().name() + " " + violation.topic().label()))
                .collect(Collectors.toSet());
    }

    private Request randomJob() {
        int cpus = pick(1, 2, 4, 8, 16, 30);
        int gib = pick(2, 8, 10, 30, 64, 128);
        int minutes = pick(30, 120, 600, 2880);
        RunState state = pick(
                RunState.COMPLETED, RunState.COMPLETED, RunState.COMPLETED, RunState.OUT_OF_MEMORY, RunState.TIMEOUT);
        double memoryShare = state == RunState.OUT_OF_MEMORY ? 1 : pick(0.01, 0.1, 0.3, 0.97);
        double timeShare = state == RunState.TIMEOUT ? 1 : pick(0.05, 0.2, 0.6);
        runs = new TestRuns()
                .state(state)
                .cpus(pick(1.0, 1.0, 0.95 * cpus), cpus)
                .gpus(pick(0, 95), pick(0, 0, 1, 3))
                .memory((int) (1024 * gib * memoryShare) + "M", gib + "G")
                .time(Integer.toString((int) (minutes * timeShare)), Integer.toString(minutes))
                .add(pick(0, 1, 3, 8, 20));
        return runs.request()
                .memory(pick(
                        MemoryRequest.perNode(Memory.ofGib(gib)),
                        MemoryRequest.perCpu(Memory.ofMib(1024L * gib / cpus))))
                .array(random.nextInt(6) == 0 ? new ArrayRequest("1-900", 900, null) : null)
                .build();
    }

    @SafeVarargs
    private <T> T pick(T... values) {
        return values[random.nextInt(values.length)];
    }
}

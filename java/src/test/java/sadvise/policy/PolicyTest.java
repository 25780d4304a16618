package sadvise.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static sadvise.policy.Ruling.Result.CAPPED;
import static sadvise.policy.Ruling.Result.JUSTIFIED;
import static sadvise.policy.Ruling.Result.NEEDS_REASON;
import static sadvise.policy.Ruling.Result.OVERRIDDEN;
import static sadvise.policy.Ruling.Result.REFUSED;
import static sadvise.policy.Ruling.Result.WARNED;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.engine.Context;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.settings.JobSettings;

class PolicyTest {
    private static final User ADA = new User("ada", Set.of("physics"), Set.of("lab", "other"), "lab", "normal");

    private ResourceAmounts need = ResourceAmounts.NONE;
    private UserLimitRecord standing = UserLimitRecord.EMPTY;
    private String reason = "";
    private boolean knowsHistory = true;
    private Cluster cluster = Examples.shippedCluster();
    private SubmitKind kind = SubmitKind.BATCH;
    private List<Request> earlier = List.of();
    private List<Run> runs = List.of();

    private List<Ruling> judge(String limit, String options) throws InputException {
        Policy policy = SiteConfig.parse("site", "[[limit]]\nname = \"it\"\n" + limit.replace("; ", "\n"))
                .policy();
        JobOnCluster job = Examples.jobOnCluster(cluster, ADA, options);
        List<Finding> findings = ContextLoader.withoutLimits(
                        SiteConfig.ABSENT, UserConfig.ABSENT, List.of(), job.cluster(), fault -> {})
                .decide(
                        Job.recorded(job.submission(), JobSettings.NONE),
                        new UserHistory(AccountingConfig.UNKNOWN),
                        Context.Coverage.COMPLETE,
                        Purpose.CHECK)
                .findings();
        return policy.evaluate(
                new LimitInputs(
                        job,
                        kind,
                        earlier,
                        findings,
                        need,
                        need,
                        since -> runs.stream()
                                .filter(run -> run.end().isAfter(since))
                                .toList()),
                new Policy.UserContext("family", reason, true, knowsHistory, () -> standing));
    }

    private Ruling.Result result(String limit, String options) throws InputException {
        return judge(limit, options).get(0).result();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        max_mem = "16G"          | --mem=17G               | --mem=16G
        max_mem = "16G"          | -c 8 --mem-per-cpu=4G   | --mem-per-cpu=2G
        max_mem = "16G"          | -c 16                   | --mem=16G
        max_mem = "16G"          | --mem=0                 | --mem=16G
        max_time = "30m"         | -c 1                    | --time=0:30:00
        max_time = "2d"          | -t 0                    | --time=2-00:00:00
        max_cpus = 8             | -n 2 -c 8               | --cpus-per-task=4
        max_gpus = 1             | --gpus=2                | --gpus=1
        max_nodes = 2            | -N 3                    | --nodes=2
        max_array_width = 10     | --array=1-50            | --array=1-50%10
        rules = ["mem-tier"]     | --mem=128G              | --mem=120G
        """)
    void aBoundJudgesWhatTheJobWillGetAndNamesAValueThatPasses(String bound, String options, String passing)
            throws InputException {
        assertThat(AdviceText.options(judge(bound, options).get(0).fixes())).isEqualTo(passing);
        assertThat(judge(bound, options.replace("--mem=0", "") + " " + passing)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        users = ["ada"]; groups = ["physics"]; accounts = ["LAB"]; partitions = ["compute"]; qos = ["normal"] | true
        users = ["ada"]; groups = ["biology"]   | false
        partitions = ["gpu"]                    | false
        exempt.groups = ["physics"]             | false
        exempt.accounts = ["lab"]               | false
        exempt.users = ["bob"]                  | true
        from = 2027-03-10; until = 2027-03-10   | true
        from = 2027-03-12                       | false
        until = 2027-03-08                      | false
        """)
    void aLimitCoversItsAudienceOnItsDays(String audience, boolean covered) throws InputException {
        assertThat(judge("max_cpus = 1; " + audience, "-c 2")).hasSize(covered ? 1 : 0);
    }

    @Test
    void namingAnExemptPartitionBesideAnotherDoesNotExempt() throws InputException {
        assertThat(judge("max_cpus = 1; exempt.partitions = [\"debug\"]", "-c 2 -p debug,compute"))
                .hasSize(1);
    }

    @Test
    void aRatioNeedsHistory() throws InputException {
        assertThat(judge("max_mem_ratio = 4", "--mem=50G")).isEmpty();
        need = new ResourceAmounts(Memory.ofGib(2), null, null);
        assertThat(judge("max_mem_ratio = 4", "--mem=50G").get(0).summary())
                .isEqualTo("50G a node is over 4 times the 2G a node that similar runs needed");
        assertThat(judge("max_mem_ratio = 4", "--mem=8G")).isEmpty();
    }

    @Test
    void aCapAsksForAReasonRatherThanGoBelowTheNeed() throws InputException {
        assertThat(result("max_mem = \"16G\"; action = \"cap\"", "--mem=50G")).isEqualTo(CAPPED);
        need = new ResourceAmounts(Memory.ofGib(20), null, null);
        assertThat(result("max_mem = \"16G\"; action = \"cap\"", "--mem=50G")).isEqualTo(NEEDS_REASON);
        assertThat(result("max_cpus = 4; action = \"cap\"", "-c 16 --mem-per-cpu=2G"))
                .as("fewer CPUs would take the memory with them")
                .isEqualTo(NEEDS_REASON);
    }

    @Test
    void onlyRecentWarningsEscalate() throws InputException {
        String limit = "max_cpus = 1; escalate = { after = 2, within = \"7d\", to = \"refuse\" }";
        standing = new UserLimitRecord(List.of(warning(1), warning(8)), List.of());
        assertThat(result(limit, "-c 2")).isEqualTo(WARNED);
        standing = new UserLimitRecord(List.of(warning(1), warning(6)), List.of());
        assertThat(result(limit, "-c 2")).isEqualTo(REFUSED);
    }

    @Test
    void aReasonLiftsJustifyButNotRefuse() throws InputException {
        reason = "a thesis is due";
        assertThat(result("max_cpus = 1; action = \"justify\"", "-c 2")).isEqualTo(JUSTIFIED);
        assertThat(result("max_cpus = 1; action = \"refuse\"", "-c 2")).isEqualTo(REFUSED);
    }

    @ParameterizedTest
    @CsvSource({
        "justify,family,'',1,true",
        "justify,other,'',1,false",
        "justify,family,'',-1,false",
        "refuse,family,'',1,false",
        "refuse,'',root,1,true"
    })
    void anOverrideHoldsForItsJobsUntilItExpires(
            String action, String family, String grantedBy, int daysLeft, boolean holds) throws InputException {
        standing = new UserLimitRecord(
                List.of(),
                List.of(new LimitOverride(
                        "ada",
                        "it",
                        family,
                        "job",
                        List.of(new MeasuredAmount(LimitMeasure.CPUS, 2)),
                        "why not",
                        grantedBy,
                        Examples.NOW,
                        Examples.NOW.plus(Duration.ofDays(daysLeft)))));
        assertThat(result("max_cpus = 1; action = \"" + action + "\"", "-c 2") == OVERRIDDEN)
                .isEqualTo(holds);
    }

    @Test
    void aReasonDoesNotCoverALargerJob() throws InputException {
        standing = new UserLimitRecord(
                List.of(),
                List.of(new LimitOverride(
                        "ada",
                        "it",
                        "family",
                        "job",
                        List.of(new MeasuredAmount(LimitMeasure.CPUS, 2)),
                        "why not",
                        "",
                        Examples.NOW,
                        Examples.NOW.plusSeconds(9))));
        assertThat(result("max_cpus = 1; action = \"justify\"", "-c 3")).isEqualTo(NEEDS_REASON);
    }

    @Test
    void tasksThatSlurmPlacesAreJudgedOnTheFewestNodesThatHoldThem() throws InputException {
        assertThat(judge("max_nodes = 2", "-n 200 --mem=1G").get(0).summary()).startsWith("3 nodes");
        assertThat(judge("max_nodes = 2", "-N 1-5 -n 5").get(0).summary()).startsWith("5 nodes");
        assertThat(judge("max_mem = \"20G\"", "-n 32").get(0).summary()).startsWith("the default of 64G a node");
    }

    @ParameterizedTest
    @CsvSource({"cap", "justify", "refuse"})
    void whenOverridesCannotBeReadALimitOnlyWarns(String action) throws InputException {
        standing = null;
        Ruling ruling =
                judge("max_cpus = 1; action = \"" + action + "\"", "-c 2").get(0);
        assertThat(ruling.result()).isEqualTo(WARNED);
        assertThat(ruling.note()).startsWith("Overrides cannot be read");
    }

    @Test
    void withoutHistoryOnlyARefusalStands() throws InputException {
        knowsHistory = false;
        assertThat(result("max_cpus = 1; action = \"cap\"", "-c 2")).isEqualTo(WARNED);
        assertThat(result("max_cpus = 1; action = \"refuse\"", "-c 2")).isEqualTo(Ruling.Result.REFUSED);
    }

    @Test
    void warningsThatCannotBeReadAreNotCounted() throws InputException {
        standing = null;
        assertThat(judge("max_cpus = 1; escalate = { after = 3, to = \"refuse\" }", "-c 2")
                        .get(0)
                        .note())
                .isEmpty();
    }

    private static UserLimitRecord.Warning warning(int daysAgo) {
        return new UserLimitRecord.Warning("it", Examples.NOW.minus(Duration.ofDays(daysAgo)));
    }

    @Test
    void aCapThatMincpusWouldUndoAsksForAReason() throws InputException {
        assertThat(result("max_cpus = 4; action = \"cap\"", "--mincpus=16")).isEqualTo(NEEDS_REASON);
        assertThat(result("max_cpus = 4; action = \"cap\"", "--mincpus=4 -c 16"))
                .isEqualTo(CAPPED);
        assertThat(result("max_cpus = 4; action = \"cap\"", "--mincpus=16 -c 16"))
                .isEqualTo(CAPPED);
    }

    private static final Cluster GPUS = Examples.cluster("""
            default_mem_per_cpu = "2G"
            [[partition]]
            name = "short"
            default = true
            max_time = "1:00:00"
            [[partition]]
            name = "long"
            max_time = "7-00:00:00"
            [[nodes]]
            count = 8
            cpus = 32
            memory = "256G"
            gpus = 4
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        max_mem = "32G"         | --exclusive --mem-per-cpu=1900M        | 59.4G a node   | --mem-per-cpu=1G
        max_mem = "32G"         | --exclusive -w g1 --mem-per-cpu=1900M  | 59.4G a node   | --mem-per-cpu=1G
        max_gpus = 2            | --exclusive --gres=gpu:1               | 4 GPUs         | ``
        max_gpus = 4            | -N 1-3 --gpus-per-node=2               | 6 GPUs         | --gpus-per-node=1
        max_cpus = 64           | --exclusive -w g[1-2,5],h1             | 128 CPUs       | ``
        max_mem_per_cpu = "4G"  | -c 2 --mem=60G                         | 30G a CPU      | --mem=8G
        max_mem_per_cpu = "4G"  | --mem-per-cpu=5G                       | 5G a CPU       | --mem-per-cpu=4G
        max_cpus_per_gpu = 8    | --gres=gpu:2 -n 2 -c 12                | 12 CPUs a GPU  | --cpus-per-task=8
        max_cpus_per_gpu = 8    | -G 2 --cpus-per-gpu=10                 | 10 CPUs a GPU  | --cpus-per-gpu=8
        max_mem_per_gpu = "60G" | --gres=gpu:2 --mem=200G                | 100G a GPU     | --mem=120G
        min_gpus = 1            | --exclusive                            | it asks for no | ``
        """)
    void wholeNodesAndProportionsAreCounted(String bound, String options, String figure, String fix)
            throws InputException {
        cluster = GPUS;
        Ruling ruling = judge(bound, options).get(0);
        assertThat(ruling.summary()).startsWith(figure);
        assertThat(AdviceText.options(ruling.fixes())).isEqualTo(fix);
        assertThat(judge(bound, fix.isEmpty() ? "--gres=gpu:1" : options + " " + fix))
                .isEmpty();
    }

    @Test
    void aProportionOfGpusDoesNotBoundAJobWithNone() throws InputException {
        assertThat(judge("max_cpus_per_gpu = 8; max_mem_per_gpu = \"1G\"", "-c 16"))
                .isEmpty();
    }

    @Test
    void allOfANodesMemoryIsTooMuchWhileItsSizeIsUnknown() throws InputException {
        cluster = Cluster.UNKNOWN;
        assertThat(judge("max_mem = \"32G\"", "--mem=0").get(0).summary()).startsWith("all of a node's memory is over");
        assertThat(judge("max_mem = \"32G\"", "-c 2")).isEmpty();
    }

    @Test
    void aJobIsJudgedInEachPartitionThatTheLimitCovers() throws InputException {
        cluster = GPUS;
        assertThat(judge("max_time = \"2h\"", "-p short,long")).hasSize(1);
        assertThat(judge("max_time = \"2h\"; partitions = [\"short\"]", "-p long,short"))
                .isEmpty();
    }

    @Test
    void theComponentsOfAHeterogeneousJobAddUp() throws InputException {
        earlier = List.of(Examples.jobOnCluster(cluster, "-c 6 --mem=10G").request());
        Ruling ruling =
                judge("max_cpus = 8; max_mem = \"12G\"", "-c 6 --mem=10G").get(0);
        assertThat(ruling.summary()).isEqualTo("12 CPUs, with the earlier components, is over the limit of 8 CPUs");
        assertThat(AdviceText.options(ruling.fixes())).isEqualTo("--cpus-per-task=2");
    }

    @ParameterizedTest
    @CsvSource({"true,INTERACTIVE,1", "true,BATCH,0", "false,BATCH,1", "false,INTERACTIVE,0", "false,UNKNOWN,0"})
    void aLimitCanCoverOneKindOfJob(boolean interactive, SubmitKind given, int rulings) throws InputException {
        kind = given;
        assertThat(judge("max_cpus = 1; interactive = " + interactive, "-c 2")).hasSize(rulings);
    }

    /** Two runs in the period, and one before it. Each left 60 CPU-hours, 15 GPU-hours and 300 GB-hours unused. */
    private void wasteHours() {
        TestRuns past = new TestRuns()
                .time("10:00:00", "12:00:00")
                .cpus(2, 8)
                .gpus(50, 2)
                .memory("2G", "32G");
        runs = Stream.of(1, 2, 9)
                .map(days -> past.next()
                        .withEnd(Examples.NOW.minus(Duration.ofDays(days)))
                        .withPartition("compute"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"cpu,120,-c 2,-c 1", "gpu,30,--gpus=1,-c 2", "gb,600,--mem=2G,--mem=1G"})
    void unusedHoursAreSummedOverThePeriod(String what, int unused, String stopped, String passes)
            throws InputException {
        wasteHours();
        String key = "max_unused_" + what + "_hours = ";
        assertThat(judge(key + unused, stopped)).isEmpty();
        assertThat(judge(key + (unused - 1), stopped).get(0).summary()).contains("left " + unused + " ");
        assertThat(judge(key + (unused - 1), passes)).isEmpty();
        assertThat(judge(key + unused + "; unused_within = \"10d\"", stopped)).hasSize(1);
    }

    @Test
    void aUserOverTheirUnusedHoursCanSubmitAJobThatFitsItsHistory() throws InputException {
        wasteHours();
        need = new ResourceAmounts(null, null, 2);
        assertThat(AdviceText.options(
                        judge("max_unused_cpu_hours = 100", "-c 8").get(0).fixes()))
                .isEqualTo("--cpus-per-task=4");
        assertThat(judge("max_unused_cpu_hours = 100", "-c 4")).isEmpty();
    }

    @Test
    void onlyRunsThatTheLimitCoversCountAsUnused() throws InputException {
        wasteHours();
        assertThat(judge("max_unused_cpu_hours = 1; partitions = [\"gpu\"]", "-p gpu -c 8"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ada,--mem=64G,true",
        "ada,--mem=65G,false",
        "ada,--mem=64G -c 9,false",
        "account:lab,--mem=64G,true",
        "account:lab,--mem=64G -A other,false",
        "account:other,--mem=64G -A Other,true",
        "account:foreign,--mem=64G -A foreign,false"
    })
    void aBoundedGrantLiftsOnlyWhatItNamesUpToItsSize(String holder, String options, boolean holds)
            throws InputException {
        List<MeasuredAmount> upTo = List.of(new MeasuredAmount(LimitMeasure.MEMORY, 65_536));
        standing = new UserLimitRecord(
                List.of(),
                List.of(new LimitOverride(
                        holder, "it", "", "", upTo, "why not", "root", Examples.NOW, Examples.NOW.plusSeconds(9))));
        assertThat(result("max_mem = \"32G\"; max_cpus = 8; action = \"refuse\"", options))
                .isEqualTo(holds ? OVERRIDDEN : Ruling.Result.REFUSED);
    }
}

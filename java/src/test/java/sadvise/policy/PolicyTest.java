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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.AccountingConfig;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.engine.Context;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.estimate.UserHistory;
import sadvise.history.JobSize;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.settings.JobSettings;

class PolicyTest {
    private static final User ADA = new User("ada", Set.of("physics"), Set.of("lab"), "lab", "normal");

    private JobSize need = JobSize.NONE;
    private UserLimitRecord standing = UserLimitRecord.EMPTY;
    private String reason = "";
    private boolean knowsHistory = true;

    private List<Ruling> judge(String limit, String options) throws InputException {
        Policy policy = SiteConfig.parse("site", "[[limit]]\nname = \"it\"\n" + limit.replace("; ", "\n"))
                .policy();
        JobOnCluster job = Examples.jobOnCluster(Examples.shippedCluster(), ADA, options);
        List<Finding> findings = ContextLoader.withoutLimits(
                        SiteConfig.ABSENT, UserConfig.ABSENT, List.of(), job.cluster(), fault -> {})
                .decide(
                        Job.recorded(job.submission(), JobSettings.NONE),
                        new UserHistory(AccountingConfig.UNKNOWN),
                        Context.Coverage.COMPLETE,
                        Purpose.CHECK)
                .findings();
        return policy.evaluate(
                new LimitInputs(job, findings, need, need),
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
        need = new JobSize(Memory.ofGib(2), null, null);
        assertThat(judge("max_mem_ratio = 4", "--mem=50G").get(0).summary())
                .isEqualTo("50G a node is over 4 times the 2G a node that similar runs needed");
        assertThat(judge("max_mem_ratio = 4", "--mem=8G")).isEmpty();
    }

    @Test
    void aCapAsksForAReasonRatherThanGoBelowTheNeed() throws InputException {
        assertThat(result("max_mem = \"16G\"; action = \"cap\"", "--mem=50G")).isEqualTo(CAPPED);
        need = new JobSize(Memory.ofGib(20), null, null);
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
}

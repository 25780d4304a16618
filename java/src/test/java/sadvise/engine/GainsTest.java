package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.estimate.TestRuns;
import sadvise.estimate.waits.ClassWaits;
import sadvise.estimate.waits.SizeClass;
import sadvise.estimate.waits.WaitFigures;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.policy.UserLimitRecord;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.scheduler.slurm.SavedCluster;
import sadvise.settings.JobSettings;
import sadvise.system.terminal.TerminalStyle;

/** What findings say that they buy, and when another partition is suggested. */
class GainsTest {
    private static final String COMMON =
            " PriorityTier=1 PreemptMode=OFF MinNodes=0 OverSubscribe=NO State=UP MaxTime=4-00:00:00 DefMemPerCPU=1000";

    @TempDir
    Path directory;

    private String main = "";
    private String other = "";
    private String mainNode = "";
    private String otherNode = "";
    private String flags = "";
    private String site = "";
    private User user = User.named("user");
    private final List<ClassWaits> waits = new ArrayList<>();
    private TestRuns runs = new TestRuns();

    private Cluster cluster() throws IOException, InputException {
        String node = " CPUTot=32 RealMemory=128000 State=IDLE\n";
        String text = "SelectTypeParameters = CR_CPU_MEMORY\nPriorityFlags = " + flags + "\n"
                + "NodeName=a " + mainNode + node + "NodeName=b " + otherNode + node
                + "PartitionName=main Default=YES Nodes=a " + main + COMMON + "\n"
                + "PartitionName=other Nodes=b " + other + COMMON + "\n";
        return SavedCluster.read(List.of(Files.writeString(directory.resolve("cluster"), text)), null)
                .cluster();
    }

    private void waited(String options, int atLeast, int within) throws Exception {
        SizeClass size =
                Objects.requireNonNull(Examples.jobOnCluster(cluster(), options).sizeClass());
        waits.add(new ClassWaits(size, atLeast, within, null));
    }

    private List<Finding> findings(String options) throws Exception {
        Request request = Examples.jobOnCluster(cluster(), options)
                .request()
                .withName(runs.request().build().name());
        Submission submission = runs.submission(request.toBuilder()).withUser(user);
        SiteConfig config = SiteConfig.parse("site", site);
        return new ContextLoader(
                        config,
                        UserConfig.ABSENT,
                        List.of(),
                        cluster(),
                        config.policy(),
                        () -> UserLimitRecord.EMPTY,
                        Guards.NONE,
                        new WaitFigures(waits, Set.of()),
                        fault -> {
                            throw new AssertionError(fault);
                        })
                .decide(
                        Job.recorded(submission, JobSettings.read("job", null, Map.of())),
                        runs.history(),
                        Context.Coverage.PARTIAL,
                        Purpose.CHECK)
                .advice()
                .findings();
    }

    private static String text(List<Finding> findings) {
        return new AdviceText(TerminalStyle.PLAIN)
                .rows(findings, false)
                .replaceAll("\\s+", " ")
                .strip();
    }

    private String suggestion(String options) throws Exception {
        waited("-t 60 " + options.replaceAll("-t \\S+", ""), 120, 360);
        waited("-t 60 -p other " + options.replaceAll("-t \\S+", ""), 1, 10);
        return Examples.suggested(findings("-t 60 " + options).stream()
                .filter(finding -> finding.rule().equals("partition-faster"))
                .toList());
    }

    @Test
    void aCutEndsWithTheWaitsOfBothSizesAlsoInTheInbox() throws Exception {
        runs = runs.memory("1500M", "2G").time("20:00", "2-0").add(20);
        waited("-t 2-0 --mem=2G", 120, 2880);
        assertThat(findings("-t 2-0 --mem=2G"))
                .singleElement()
                .extracting(Finding::gain)
                .isNull();
        waited("-t 5:00:00 --mem=2G", 1, 20);
        List<Finding> found = findings("-t 2-0 --mem=2G");
        assertThat(text(found))
                .endsWith("most jobs of this size started within 2 days; of the suggested size, within 20 min");
        List<MessagePart> stored =
                MessageJson.read(MessageJson.write(List.of(new MessagePart.Findings("job", "", found, false))));
        assertThat(text(((MessagePart.Findings) stored.get(0)).findings())).isEqualTo(text(found));
        assertThat(found.get(0).suggesting(List.of()).gain()).isNull();
    }

    @Test
    void aCutEndsWithTheBillingThatItSaves() throws Exception {
        runs = runs.memory("2G", "60G").time("50:00", "1:00:00").add(20);
        assertThat(text(findings("-t 60 --mem=60G"))).contains("--mem=").doesNotContain("billing");
        main = "TRESBillingWeights=CPU=1,Mem=0.25G";
        assertThat(text(findings("-t 60 --mem=60G"))).endsWith("would count 2 billing units, not 16");
        main = "TRESBillingWeights=CPU=1";
        assertThat(text(findings("-t 60 --mem=60G"))).contains("--mem=").doesNotContain("billing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CPU=1.5,Mem=0.25G                | NO_FAIR_TREE  | -c 3 --mem=8G                  | 6
        CPU=1,Mem=.001,Node=10           | NO_FAIR_TREE  | -c 2 --mem=4000M               | 16
        CPU=1,Mem=0.25G,GRES/gpu=8       | MAX_TRES      | -c 2 --mem=40G --gpus=1        | 10
        CPU=1,Mem=0.25G,GRES/gpu=8       | MAX_TRES_GRES | -c 2 --mem=40G --gpus=1        | 18
        CPU=1,GRES/gpu:A100=20           | NO_FAIR_TREE  | -c 2 --mem=1G --gpus=a100:1    | 22
        CPU=1,GRES/gpu:a100=20           | NO_FAIR_TREE  | -c 2 --mem=1G --gpus=1         |
        CPU=1,License/matlab=5           | NO_FAIR_TREE  | -c 2 --mem=1G                  |
        CPU=many                         | NO_FAIR_TREE  | -c 2 --mem=1G                  |
        CPU=1                            | NO_FAIR_TREE  | -c 2 --mem=1G -p main,other    |
        """)
    void billingIsSlurmsOrUnknown(String weights, String flag, String options, @Nullable Long units) throws Exception {
        main = "TRESBillingWeights=" + weights;
        mainNode = "Gres=gpu:a100:4";
        flags = flag;
        assertThat(Examples.jobOnCluster(cluster(), options).billingUnits()).isEqualTo(units);
    }

    @Test
    void aMuchFasterPartitionIsSuggestedBesideTheJobsOwn() throws Exception {
        assertThat(suggestion("")).isEqualTo("--partition=main,other");
        assertThat(text(findings("-t 60"))).endsWith("started within 6 h; in the other partition, within 10 min");
        assertThat(findings("-t 60 -p main,other")).isEmpty();
        assertThat(findings("-t 60 -p other")).isEmpty();
        assertThat(findings("-t 60 --reservation=course")).isEmpty();
        assertThat(findings("-t 60 -w a")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        PreemptMode=REQUEUE      |                     |
        AllowGroups=owners       |                     |
        AllowAccounts=owners     |                     |
        State=DRAIN              |                     |
        Hidden=YES               |                     |
        MaxTime=00:30:00         |                     |
        MinNodes=2               |                     |
        OverSubscribe=FORCE:2    |                     |
        OverSubscribe=EXCLUSIVE  |                     |
        DefMemPerCPU=500         |                     |
        TRESBillingWeights=CPU=9 |                     |
                                 | RealMemory=4000     | --mem=8G
                                 | Gres=gpu:a100:4     |
        """)
    void noPartitionIsSuggestedThatIsClosedOrWorseForTheJob(
            @Nullable String partition, @Nullable String node, @Nullable String options) throws Exception {
        other = Objects.requireNonNullElse(partition, "");
        otherNode = Objects.requireNonNullElse(node, "");
        assertThat(suggestion(Objects.requireNonNullElse(options, ""))).isEmpty();
    }

    @Test
    void aGpuJobStaysOnTheTypesThatItCouldGetAnyway() throws Exception {
        mainNode = "Gres=gpu:a100:4";
        otherNode = "Gres=gpu:t4:4";
        assertThat(suggestion("--gpus=1")).isEmpty();
        otherNode = mainNode;
        assertThat(suggestion("--gpus=1")).isNotEmpty();
    }

    @Test
    void noPartitionIsSuggestedThatALimitAnAssociationOrAMuteRulesOut() throws Exception {
        site = "[[limit]]\nname = 'small'\npartitions = ['other']\nmax_cpus = 1\naction = 'refuse'\n";
        assertThat(suggestion("-c 1")).isNotEmpty();
        assertThat(suggestion("-c 2")).isEmpty();
        site = "[defaults]\nmute = ['partition-faster']\n";
        assertThat(suggestion("")).isEmpty();
        site = "";
        user = new User("user", Set.of(), Set.of("lab"), "lab", "", true);
        assertThat(suggestion("")).isEmpty();
    }
}

package sadvise.rule.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Cluster;
import sadvise.cluster.MemoryPolicy;
import sadvise.cluster.Qos;
import sadvise.cluster.SchedulingConfig;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.scheduler.slurm.ClusterSnapshot;

class RequestUnfitTest {
    private static final Cluster CLUSTER = Examples.cluster("""
        [[partition]]
        name = "short"
        default = true
        max_time = "4h"
        max_nodes = 2
        [[partition]]
        name = "long"
        max_time = "7d"
        groups = ["physics"]
        [[partition]]
        name = "gpu"
        max_time = "2d"
        [[nodes]]
        count = 4
        cpus = 32
        memory = "128G"
        partitions = ["short", "long"]
        [[nodes]]
        count = 1
        cpus = 32
        memory = "128G"
        gpus = 2
        gpu_type = "a40"
        partitions = ["gpu"]
        """);

    private static List<Finding> check(Cluster cluster, User user, String options) {
        return new RequestUnfit().check(ClusterRuleInputs.of(Examples.jobOnCluster(cluster, user, options), null));
    }

    private static List<Finding> check(String options) {
        return check(CLUSTER, User.named("ada"), options);
    }

    @ParameterizedTest
    @CsvSource({
        "-t 1-0,--time=4:00:00",
        "--mem=128G,--mem=120G",
        "-c 64,--cpus-per-task=32",
        "-N 1 -n 40,''",
        "-N 3,''",
        "-N 3 -n 6,--nodes=2",
        "-N 3 -n 6 --mem=8G,''",
        "-c 64 --mem=128G,--cpus-per-task=32 --mem=120G",
        "-n 8 --mem-per-cpu=200G,--mem-per-cpu=60G",
        "--exclusive --mem-per-cpu=8G,--mem-per-cpu=3800M",
        "--gres=gpu:1,--partition=gpu",
        "-p gpu --gres=gpu:a100:1,''",
        "-n 200,''"
    })
    void suggestsTheLimitOrAPartitionThatFits(String options, String suggestion) {
        assertThat(check(options)).singleElement().extracting(Finding::severity).isEqualTo(Severity.ERROR);
        assertThat(Examples.suggested(check(options))).isEqualTo(suggestion);
    }

    @ParameterizedTest
    @CsvSource({"1-5000%10,1", "1001,1", "0-1000%2000,0", "'1-9:2000,7',0"})
    void holdsAnArraysLastIndexAgainstMaxArraySize(String array, int findings) {
        SchedulingConfig scheduling = new SchedulingConfig(MemoryPolicy.NONE, true, false, 1001);
        Cluster cluster =
                new Cluster("", CLUSTER.nodes(), CLUSTER.partitions(), List.of(), scheduling, CLUSTER.accounting());
        assertThat(check(cluster, User.named("ada"), "--array=" + array))
                .hasSize(findings)
                .allMatch(finding -> finding.message().contains("over the 1000"));
    }

    @ParameterizedTest
    @CsvSource({
        "gpu:4,(null),no node of this cluster has a GPU",
        "gpus:1,gpu:2,no node has a generic resource named gpus; they have gpu",
        "gpu:1,gpu:2,''",
        "tmp:1G,tmp:9G,''",
        "none,(null),''"
    })
    void findsGenericResourcesThatNoNodeHas(String asked, String present, String message) {
        Cluster cluster = new ClusterSnapshot(
                        "", "NodeName=n1 CPUTot=8 Gres=" + present + " RealMemory=9000 State=IDLE", "", "")
                .toCluster();
        assertThat(check(cluster, User.named("ada"), "--gres=" + asked))
                .extracting(Finding::message)
                .isEqualTo(message.isEmpty() ? List.of() : List.of(message));
    }

    @Test
    void claimsNothingOfGenericResourcesThatAreNotShown() {
        Cluster cluster =
                new ClusterSnapshot("", "NodeName=n1 CPUTot=8 RealMemory=9000 State=IDLE", "", "").toCluster();
        assertThat(check(cluster, User.named("ada"), "--gres=gpu:1,tmp:1")).isEmpty();
    }

    @Test
    void offersAClosedPartitionOnlyToItsGroup() {
        User physicist = new User("ada", Set.of("physics"), Set.of(), "", "");
        assertThat(Examples.suggested(check(CLUSTER, physicist, "-t 1-0"))).isEqualTo("--partition=long");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-t 4:00:00",
                "-t 1-0 -p short,long",
                "-t 1-0 --time-min=60",
                "-t 1-0 --reservation=x",
                "-n 64",
                "--mem=0",
                "-p gpu -G 2"
            })
    void isSilentWhenTheJobCanStart(String options) {
        assertThat(check(options)).isEmpty();
    }

    @Test
    void heedsAQosThatLowersOrLiftsTheLimit() {
        Qos debug = new Qos("debug", Duration.ofMinutes(30), Qos.Tres.NONE, Qos.Tres.NONE, Qos.Tres.NONE, Set.of());
        Qos lifted = new Qos("lifted", null, Qos.Tres.NONE, Qos.Tres.NONE, Qos.Tres.NONE, Set.of("PartitionTimeLimit"));
        Cluster cluster = new Cluster(
                "",
                CLUSTER.nodes(),
                CLUSTER.partitions(),
                List.of(debug, lifted),
                CLUSTER.scheduling(),
                CLUSTER.accounting());
        assertThat(check(cluster, User.named("ada"), "-q debug -t 60").get(0).message())
                .contains("0:30:00 that QOS debug allows");
        assertThat(check(cluster, User.named("ada"), "-q lifted -t 1-0")).isEmpty();
    }
}

package sadvise.scheduler.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.Qos;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.TimeLimit;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.scheduler.slurm.SlurmException.Kind;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.scheduler.slurm.accounting.Step;

/** Against the real Slurm. A wrapper around its sacct injects the faults. */
class LiveSlurmTest {
    private static final String NAME = "live|\u001f\n9|name";
    private static final String WRAPPED = "echo secret-token\nsrun true";
    private static Login login;
    private static String finished;
    private static String killed;

    @BeforeAll
    static void runJobs() {
        login = PrivateSlurm.shared().login();
        finished = login.run(
                        "sbatch --parsable --mem=200M -t 5 -J " + Shell.quote(NAME) + " --wrap " + Shell.quote(WRAPPED))
                .ok();
        killed = login.run(
                        "sbatch --parsable --mem=20M -J live-oom --wrap 'x=$(head -c 60000000 /dev/zero | tr \"\\0\" x); sleep 60; echo ${#x}'")
                .ok();
        login.awaitEnd(finished);
        login.awaitEnd(killed);
    }

    @AfterAll
    static void logOut() {
        login.close();
    }

    private static SlurmCommands slurm(String... variables) {
        Map<String, String> environment = new HashMap<>(login.environment());
        for (int i = 0; i < variables.length; i += 2) {
            environment.put(variables[i], variables[i + 1]);
        }
        return new SlurmCommands(environment);
    }

    private static SlurmCommands withSacct(String script) {
        Path wrapper = login.write(
                UUID.randomUUID() + "/sacct",
                "#!/bin/bash\nreal=" + login.run("command -v sacct").ok() + "\n" + script + "\n");
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();
        return slurm("PATH", wrapper.getParent() + ":" + System.getenv("PATH"));
    }

    private static List<Run> lastDays(SlurmCommands slurm, int days) throws SlurmException {
        List<Run> runs = new ArrayList<>();
        ReadSummary summary = new Sacct(slurm)
                .runs(
                        System.getProperty("user.name"),
                        Instant.now().minus(Duration.ofDays(days)),
                        Instant.now().plusSeconds(5),
                        runs::add);
        assertThat(summary.firstProblem()).isEmpty();
        return runs;
    }

    private static void assertFails(ThrowingCallable call, Kind kind, String message) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SlurmException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }

    @Test
    void readsAnyNameAndKeepsNoCommandLineWhateverTheEnvironment() throws SlurmException {
        List<Run> runs = lastDays(
                slurm(
                        "SLURM_TIME_FORMAT",
                        "relative",
                        "TZ",
                        "Asia/Tokyo",
                        "SACCT_FORMAT",
                        "jobid",
                        "SLURM_CLUSTERS",
                        "elsewhere"),
                1);
        assertThat(runs)
                .filteredOn(run -> run.id().equals(finished))
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.name()).isEqualTo(NAME);
                    assertThat(run.allocation())
                            .isEqualTo(new Allocation(
                                    1, 1, 0, Memory.ofMib(200), TimeLimit.ofMinutes(5), MemoryRequest.Kind.PER_NODE));
                    assertThat(run.end()).isBetween(Instant.now().minusSeconds(900), Instant.now());
                    assertThat(run.signature().lineDigest()).isNotEmpty();
                    assertThat(run.toString()).doesNotContain("secret-token");
                });
    }

    @Test
    void findsAJobWithItsStepsAndSeesAKillByPolling() throws SlurmException {
        Sacct sacct = new Sacct(slurm());
        assertThat(sacct.byId(List.of(finished)).get(0).steps())
                .extracting(Step::id)
                .containsExactly("batch", "0");
        assertThat(sacct.byId(List.of(killed)).get(0).run().state()).isEqualTo(RunState.OUT_OF_MEMORY);
        assertThat(sacct.byId(List.of("9999999"))).isEmpty();
    }

    @Test
    void aFailedOrHalfPrintedQueryIsAnError() {
        assertFails(() -> lastDays(withSacct("exec $real \"$@\" --format=NoSuchField"), 1), Kind.FAILED, "NoSuchField");
        assertFails(
                () -> lastDays(withSacct("$real \"$@\" | head -c 100"), 1),
                Kind.FAILED,
                "stops in the middle of a row");
        assertFails(
                () -> lastDays(withSacct("$real \"$@\"; kill -9 $$"), 1), Kind.FAILED, "sacct failed: exit status 137");
        assertFails(
                () -> lastDays(withSacct("echo 'Down for maintenance'"), 1),
                Kind.FAILED,
                "is not in the form asked for");
    }

    @Test
    void splitsAWindowThatIsTooWideAndGivesEachRunOnce() throws SlurmException {
        String running = login.run("sbatch --parsable --mem=20M -J live-running --wrap 'sleep 120'")
                .ok();
        Shell.await(
                "the job runs",
                () -> login.run("sacct -nPX -o State -j " + running).ok().equals("RUNNING"));
        SlurmCommands limited = withSacct("""
                for a; do case $a in --starttime=*) from=$(date -d ${a#*=} +%s);; --endtime=*) to=$(date -d ${a#*=} +%s);; esac; done
                if ((to - from > 3600)); then echo 'sacct: error: Too wide of a date range in query' >&2; exit 1; fi
                exec $real "$@"
                """);
        List<Run> runs = new ArrayList<>();
        new Sacct(limited)
                .runs(null, Instant.now().minusSeconds(7000), Instant.now().plusSeconds(7002), runs::add);
        login.run("scancel " + running).ok();
        assertThat(runs).extracting(Run::id).containsOnlyOnce(finished, killed, running);
    }

    @Test
    void discoversTheClusterAndTheUsersAccounts() throws SlurmException {
        Cluster cluster = ClusterSnapshot.fetch(slurm().withTimeout(Duration.ofMinutes(1)))
                .toCluster();
        assertThat(cluster.nodes())
                .extracting(nodes -> nodes.count() + " of " + nodes.memory().mib())
                .containsExactly("2 of 63000", "8 of 126000", "1 of 1020000");
        assertThat(cluster.partition("compute").orElseThrow().maxTime()).isEqualTo(Duration.ofDays(4));
        assertThat(cluster.qos()).extracting(Qos::name).contains("normal");
        assertThat(cluster.scheduling().memory().byDefault()).isEqualTo(MemoryRequest.perCpu(Memory.ofMib(2000)));
        assertThat(cluster.accounting())
                .isEqualTo(new AccountingConfig(
                        true, true, Duration.ofSeconds(1), AccountingConfig.PageCache.NOT_COUNTED, false));
        assertThat(Associations.fetch(slurm(), "root"))
                .isEqualTo(new Associations(Set.of("root"), "root", "normal", false));
        assertThat(Associations.fetch(slurm(), "nobody")).isEqualTo(Associations.NONE);
    }

    @Test
    void readsTheSameFromSavedOutput() throws InputException {
        login.run(
                        "(scontrol show config; scontrol show node; scontrol show partition; sacctmgr show qos) >cluster.txt; sinfo -N -O NodeList,Partition,CPUs,Memory,StateLong >sinfo.txt")
                .ok();
        Cluster live = ClusterSnapshot.fetch(slurm().withTimeout(Duration.ofMinutes(1)))
                .toCluster();
        assertThat(SavedCluster.read(List.of(login.home().resolve("cluster.txt")), null))
                .isEqualTo(new SavedCluster(live, List.of()));
        assertThat(SavedCluster.read(List.of(login.home().resolve("sinfo.txt")), null)
                        .cluster()
                        .nodes())
                .isEqualTo(live.nodes());

        String fields =
                " -j " + killed + " -o JobID,JobName,State,Elapsed,Timelimit,AllocCPUS,NNodes,NTasks,ReqMem,MaxRSS";
        assertThat(Saved.only(login.run("sacct" + fields).out()))
                .isEqualTo(Saved.only(login.run("sacct -p" + fields).out()))
                .extracting(Run::state)
                .isEqualTo(RunState.OUT_OF_MEMORY);
    }

    @Test
    void aClusterWithoutAccountingStillHasNodes() throws Exception {
        Path conf = login.write(
                "plain.conf",
                Files.readString(PrivateSlurm.shared().conf())
                        .replace("accounting_storage/slurmdbd", "accounting_storage/none"));
        SlurmCommands plain = slurm("SLURM_CONF", conf.toString()).withTimeout(Duration.ofMinutes(1));
        assertThat(ClusterSnapshot.fetch(plain).toCluster().nodes()).hasSize(3);
        assertThat(Associations.fetch(plain, "root")).isEqualTo(Associations.NONE);
        assertFails(() -> lastDays(plain, 1), Kind.NO_ACCOUNTING, "accounting storage is disabled");
    }

    @Test
    void givesUpOnDaemonsThatDoNotAnswer() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Path conf = login.write(
                    "silent.conf",
                    Files.readString(PrivateSlurm.shared().conf())
                            .replaceAll("(SlurmctldPort|AccountingStoragePort)=\\d+", "$1=" + silent.getLocalPort()));
            assertFails(
                    () -> ClusterSnapshot.fetch(
                            slurm("SLURM_CONF", conf.toString()).withTimeout(Duration.ofSeconds(1))),
                    Kind.TIMED_OUT,
                    "scontrol gave no answer within 1 s");
        }
    }

    @Test
    void saysAtOnceThatSlurmIsNotThere() {
        assertFails(
                () -> ClusterSnapshot.fetch(slurm("SLURM_CONF", login.home() + "/none.conf")),
                Kind.NOT_CONFIGURED,
                "not configured");
        assertFails(
                () -> lastDays(slurm("PATH", login.home().toString()), 1),
                Kind.NOT_INSTALLED,
                "cannot run sacct: it is not on the PATH");
    }
}

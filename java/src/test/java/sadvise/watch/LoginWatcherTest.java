package sadvise.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.cluster.Cluster;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.SlurmOption;
import sadvise.notify.MessagePart;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.system.ProcessTable;
import sadvise.system.UnixUser;

/** The rules, on a directory that is laid out as /proc. {@code WatchLiveTest} has real processes. */
class LoginWatcherTest {
    private static final String ON = "[watch.login]\nenabled = true\n";

    private record Running(int parent, int uid, String name, double cores, long gib) {}

    private final Map<Integer, Running> processes = new HashMap<>(Map.of(1, new Running(0, 0, "init", 0, 0)));
    private final Map<Integer, Long> ticks = new HashMap<>();
    private Path proc;
    private WatchedSite site;
    private LoginWatcher watcher;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        proc = directory.resolve("proc");
        Files.writeString(Files.createDirectories(proc.resolve("sys/kernel")).resolve("hostname"), "login1.example\n");
        site = new WatchedSite(directory);
        site.configure(ON);
        watcher = restarted();
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private LoginWatcher restarted() {
        return new LoginWatcher(
                new ProcessTable(proc),
                uid -> Optional.of(new UnixUser(uid.equals("1000") ? "ada" : "bob", Set.of())),
                site.store,
                () -> site.config.login(),
                () -> Cluster.UNKNOWN,
                site.clock,
                line -> {});
    }

    private void run(int minutes) throws IOException {
        for (int minute = 0; minute < minutes; minute++) {
            site.clock.advance(Duration.ofMinutes(1));
            for (Map.Entry<Integer, Running> each : processes.entrySet()) {
                Running process = each.getValue();
                Path directory =
                        Files.createDirectories(proc.resolve(each.getKey().toString()));
                Files.writeString(
                        directory.resolve("stat"),
                        "%d (%s) R %d 1 1 0 -1 0 0 0 0 0 %d 0 0 0 20 0 1 0 555 0 0\n"
                                .formatted(
                                        each.getKey(),
                                        process.name,
                                        process.parent,
                                        ticks.merge(each.getKey(), (long) (6000 * process.cores), Long::sum)));
                Files.writeString(
                        directory.resolve("status"),
                        "Name:\tx\nUid:\t%d\t0\t0\t0\nRssAnon:\t%d kB\n".formatted(process.uid, process.gib << 20));
            }
            watcher.runIfDue();
        }
    }

    @Test
    void aPoolOfWorkersIsToldOnceWithAJobThatFits() throws IOException {
        for (int pid = 10; pid < 16; pid++) {
            processes.put(pid, new Running(1, 1000, "a) R (b", 1, 2));
        }
        run(10);
        assertThat(site.audit()).isEmpty();
        run(30);
        watcher = restarted();
        run(30);
        assertThat(site.audit()).containsExactly("ALERTED login-node");
        assertThat(site.inbox("ada"))
                .containsExactly(new MessagePart.LoginNodeWork(
                        "login1",
                        "a) R (b",
                        6,
                        6.0,
                        12 * 1024,
                        10,
                        List.of(
                                new SlurmOption("cpus-per-task", "6"),
                                new SlurmOption("mem", "18G"),
                                new SlurmOption("time", "2:00:00"))));
    }

    @Test
    void muchMemoryIsToldAgainTheNextDay() throws IOException {
        processes.put(10, new Running(1, 1000, "R", 0, 20));
        run(20);
        site.clock.advance(Duration.ofDays(1));
        run(1);
        assertThat(site.audit()).hasSize(2);
    }

    @Test
    void lightBriefExemptAndSystemWorkAndJobsAreLeftAlone() throws IOException {
        site.configure(ON + "exempt.users = [\"bob\"]\nexempt.programs = [\"globus-gridftp-server\"]");
        processes.putAll(Map.of(
                10, new Running(1, 1000, "light", 3.5, 15),
                11, new Running(1, 999, "backup", 8, 50),
                12, new Running(1, 1001, "exempt", 8, 50),
                13, new Running(1, 1000, "globus-gridftp-", 8, 50),
                14, new Running(1, 0, "slurmstepd", 0, 0),
                15, new Running(14, 1000, "bash", 0, 0),
                16, new Running(15, 1000, "solver", 8, 50),
                17, new Running(10, 1000, "light", 0, 15)));
        for (int burst = 0; burst < 3; burst++) {
            processes.put(20, new Running(1, 1000, "make", 16, 1));
            run(8);
            processes.put(20, new Running(1, 1000, "make", 0, 1));
            run(1);
        }
        assertThat(site.audit()).isEmpty();
    }

    @Test
    void itIsOffByDefault() throws IOException {
        site.configure("");
        processes.put(10, new Running(1, 1000, "R", 30, 200));
        run(30);
        assertThat(site.audit()).isEmpty();
    }

    @Test
    void hiddenProcessesAreAProblem() throws IOException {
        processes.clear();
        run(1);
        assertThat(watcher.status().problem()).contains("ProtectProc=default", "hidepid");
    }

    @Test
    void theJobFitsAPartitionsNodesAndTimeLimit() throws InputException {
        Cluster cluster = new ClusterSnapshot("", """
                        NodeName=n1 CPUTot=8 RealMemory=16384 State=IDLE Partitions=short
                        NodeName=b1 CPUTot=64 RealMemory=500000 State=IDLE Partitions=big
                        """, """
                        PartitionName=short Default=YES MaxTime=01:00:00 State=UP Nodes=n1
                        PartitionName=big Default=NO MaxTime=UNLIMITED State=UP Nodes=b1
                        """, "").toCluster();
        assertThat(SrunOptions.fitting(12, Memory.ofGib(14), Duration.ofMinutes(10), cluster, ""))
                .hasToString("[--cpus-per-task=8, --mem=16G, --time=1:00:00]");
        assertThat(SrunOptions.fitting(0.1, Memory.ofGib(40), Duration.ofHours(1), cluster, ""))
                .hasToString("[--partition=big, --cpus-per-task=1, --mem=60G, --time=4:00:00]");
    }
}

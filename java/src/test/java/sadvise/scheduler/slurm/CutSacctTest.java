package sadvise.scheduler.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

/** Accounting that is cut short, lacks a column, or states what cannot be so. */
class CutSacctTest {
    private static final String NODE = "NodeName=n1 CPUTot=16 RealMemory=64000 State=IDLE\n";
    private static final String DAY = "2025-03-01T";

    @TempDir
    Path home;

    private Result sadvise(String words, String history, String cluster) throws IOException {
        Files.writeString(home.resolve("jobs.txt"), history);
        Files.writeString(home.resolve("nodes.txt"), cluster);
        return InProcess.offline(home)
                .run((words + " --history=" + home + "/jobs.txt --cluster=" + home + "/nodes.txt").split(" "));
    }

    private JsonNode job(String id, String history, String cluster) throws IOException {
        return InProcess.json(sadvise("job --format=json " + id, history, cluster));
    }

    @Test
    void timeSuspendedIsNotRunTime() throws InputException {
        String row = "\n1|COMPLETED|" + DAY + "01:00:00|" + DAY + "08:00:00|03:00:00";
        assertThat(Saved.only("JobID|State|Start|End|Timelimit|Suspended" + row + "|05:00:00\n")
                        .elapsed())
                .hasHours(2);
        assertThat(Saved.only("JobID|State|Start|End|Timelimit" + row + "\n").elapsed())
                .isNull();
    }

    @Test
    void aWaitingTaskIsFoundInItsRange() throws IOException {
        String history = "JobID|State\n7_1|COMPLETED\n7_[2,10-20:5,31-40%35]|PENDING\n";
        for (String id : new String[] {"7_2", "7_15", "7_40"}) {
            assertThat(job(id, history, NODE).get("state").asText()).isEqualTo("PENDING");
        }
        for (String id : new String[] {"7_3", "7_11", "7_41", "77_2"}) {
            assertThat(sadvise("job " + id, history, NODE).err()).contains("there is no job");
        }
        assertThat(job("7_2", history + "7_2|FAILED\n", NODE).get("state").asText())
                .isEqualTo("FAILED");
    }

    @Test
    void aStepWhoseMemoryIsLostLeavesThePeakUnknown() throws InputException {
        String rows = "JobID|State|NTasks|MaxRSS\n1|COMPLETED||\n1.batch|COMPLETED|1|5000K\n1.0|COMPLETED|";
        for (String step : new String[] {"1|123456789+", "1|16?", "1|lots", "|2G", "1|900T"}) {
            assertThat(Saved.read(rows + step + "\n").runs().get(0).usage().peak())
                    .as(step)
                    .isNull();
        }
        assertThat(Saved.only("JobID|State|MaxRSS\n1|COMPLETED|\n1.0|COMPLETED|2G\n")
                        .usage()
                        .peak())
                .as("no count of tasks or CPUs")
                .isNull();
    }

    @Test
    void impossibleTimesAreUnknown() throws InputException {
        String header = "JobID|State|NNodes|NCPUS|Timelimit|Elapsed|TotalCPU\n1|COMPLETED|1|4|02:00:00|";
        for (String cpu : new String[] {"213503982334-14:25:51", "49710-06:28:15"}) {
            Run run = Saved.only(header + "01:00:00|" + cpu + "\n");
            assertThat(run.usage().cpuTime()).isNull();
            assertThat(run.elapsed()).hasHours(1);
        }
        assertThat(Saved.only(header + "01:00:00|16:00:00\n").usage().cpuTime())
                .as("unconfined")
                .hasHours(16);
        assertThat(Saved.only(header + "200-01:00:00|01:00:00\n").elapsed()).isNull();
        assertThat(Saved.only("JobID|Start|End\n1|1970-01-02T00:00:00|" + DAY + "01:00:00\n")
                        .elapsed())
                .isNull();
    }

    @Test
    void aJobUsesNoMoreThanItsNodeHas() throws IOException {
        String rows = """
            JobID|State|NNodes|NCPUS|ReqMem|Elapsed|TotalCPU|MaxRSS
            1|COMPLETED|1|4|8G|01:00:00|%s|
            1.batch|COMPLETED|1|4||01:00:00|%<s|%s
            """;
        JsonNode impossible = job("1", rows.formatted("9-00:00:00", "700G"), NODE);
        assertThat(impossible.hasNonNull("cpu_efficiency")).isFalse();
        assertThat(impossible.hasNonNull("mem_efficiency")).isFalse();
        JsonNode unconfined = job("1", rows.formatted("08:00:00", "16G"), NODE);
        assertThat(unconfined.hasNonNull("cpu_efficiency")).isTrue();
        assertThat(unconfined.hasNonNull("mem_efficiency")).isTrue();
    }

    @Test
    void theRowsOfAResizedJobAreOneRunInAnyOrder() throws InputException {
        String[] rows = {
            "1|RESIZING|@01:00:00|@01:00:00|@06:00:00|4|32G||\n1.batch|COMPLETED||@01:00:00|@08:00:00|1||1|6G\n",
            "1|RESIZING|@06:00:00|@06:00:00|@07:00:00|2|16G||\n",
            "1|COMPLETED|@07:00:00|@07:00:00|@08:00:00|1|8G||\n1.0|COMPLETED||@07:10:00|@07:20:00|1||1|1G\n"
        };
        for (String order : new String[] {rows[0] + rows[1] + rows[2], rows[2] + rows[0] + rows[1]}) {
            Run run =
                    Saved.only("JobID|State|Submit|Start|End|NNodes|ReqMem|NTasks|MaxRSS\n" + order.replace("@", DAY));
            assertThat(run.state()).isEqualTo(RunState.COMPLETED);
            assertThat(run.elapsed()).isEqualTo(Duration.ofHours(7));
            assertThat(run.allocation().nodes()).isEqualTo(4);
            assertThat(run.usage().peak()).isEqualTo(Memory.ofGib(7));
        }
    }

    @Test
    void aResizedJobsLastRowMayCountFromItsFirstStart() throws InputException {
        Run run = Saved.only("""
                JobID|State|Submit|Start|End|NNodes|NTasks|MaxRSS
                1|RESIZING|@01:00:00|@01:00:00|@06:00:00|4||
                1.batch|RESIZING||@01:00:00|@06:00:00|1|1|
                1|COMPLETED|@06:00:00|@01:00:00|@08:00:00|1||
                1.0|COMPLETED||@07:10:00|@07:20:00|1|1|1G
                """.replace("@", DAY));
        assertThat(run.elapsed()).hasHours(7);
        assertThat(run.usage().peak()).as("the script's is lost").isNull();
    }

    @Test
    void gpuFiguresCountOnlyWhereSlurmGetsThemRight() throws IOException {
        String rows = """
            JobID|State|Elapsed|AllocTRES|TRESUsageInTot
            1|COMPLETED|01:00:00|cpu=1,node=1,gres/gpu=%d|
            1.batch|COMPLETED|01:00:00||cpu=01:00:00,gres/gpuutil=0,mem=1G
            """;
        String config = NODE + "SLURM_VERSION = ";
        assertThat(job("1", rows.formatted(2), config + "24.05.1")
                        .get("verdict")
                        .asText())
                .isEqualTo("idle");
        assertThat(job("1", rows.formatted(1), config + "23.11.4")
                        .get("verdict")
                        .asText())
                .isEqualTo("idle");
        assertThat(job("1", rows.formatted(2), config + "24.05.0")
                        .get("verdict")
                        .asText())
                .isNotEqualTo("idle");
        assertThat(job("1", rows.formatted(1), config + "23.02.2")
                        .get("verdict")
                        .asText())
                .isNotEqualTo("idle");
        assertThat(job("1", rows.formatted(2), NODE).get("verdict").asText()).isNotEqualTo("idle");
    }

    private static String runs(String cluster, String name, String peak) {
        return IntStream.rangeClosed(1, 9)
                .mapToObj(id -> """
            %1$d|%2$s|%3$s|COMPLETED|2025-03-0%1$dT01:00:00|2025-03-0%1$dT01:00:00|01:00:00|1|1|48G|
            %1$d.batch|%2$s|batch|COMPLETED||2025-03-0%1$dT01:00:00|01:00:00|1|1||%4$s
            """.formatted(id, cluster, name, peak))
                .collect(Collectors.joining());
    }

    private static final String HEADER =
            "JobID|Cluster|JobName|State|Submit|Start|Elapsed|NNodes|NCPUS|ReqMem|MaxRSS\n";

    @Test
    void theJobsOfSeveralClustersAreKeptApart() throws IOException {
        String history = HEADER + runs("east", "align", "40G") + runs("west", "align", "1G");
        String check =
                "check " + Files.writeString(home.resolve("a.sh"), "#!/bin/sh\n#SBATCH -J align --mem=48G\nwork\n");
        assertThat(sadvise(check, history, NODE + "ClusterName = west").out()).contains("mem-over");
        assertThat(sadvise(check, history, NODE + "ClusterName = east").out()).doesNotContain("mem-over");
        Result unknown = sadvise(check, history, NODE);
        assertThat(unknown.out()).doesNotContain("mem-over");
        assertThat(unknown.err()).contains("ran on several clusters");

        assertThat(sadvise("job 3", history, NODE).err()).contains("on each of the clusters east, west");
        assertThat(sadvise("job 3", history, NODE + "ClusterName = east").ok()).contains("40G");
    }

    @Test
    void namesCutToOneAreNotOneJob() throws IOException {
        assertThat(sadvise("history", HEADER + runs("", "align_sam", "1G"), NODE)
                        .ok())
                .contains("--mem=");
        assertThat(sadvise("history", HEADER + runs("", "align_sam+", "1G"), NODE)
                        .ok())
                .doesNotContain("--mem=");
    }

    @Test
    void aCutCommandLineOrListOfGpusSaysNothing() throws InputException {
        Run run = Saved.only("""
                JobID  AllocGRES          SubmitLine
                ----- ---------- -------------------
                1     gpu:a100:+ sbatch -c 16 align+
                """);
        assertThat(run.allocation().gpus()).isZero();
        assertThat(run.signature().script()).isEmpty();
    }
}

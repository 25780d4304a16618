package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.lab.InProcess;

/** Accounting in the shapes that cgroup v2 gives, which {@code scripts/test-cgroups} provokes for real. */
class CgroupSavedTest {
    /** It samples, and leaves out page cache. */
    private static final String SAMPLING = "22.05.8";

    /** It reads the kernel's peak, which counts page cache. */
    private static final String COUNTING = "24.11.5";

    @TempDir
    Path home;

    private final StringBuilder rows = new StringBuilder(
            "JobID|User|JobName|State|ExitCode|Submit|Start|Elapsed|Timelimit|AllocTRES|NTasks|TotalCPU|MaxRSS|TRESUsageInTot\n");
    private int id;

    /** A job of an hour on one CPU, a day after the last. */
    private void job(String state, String exit, String memory, String cpu) {
        id++;
        row("", "ana|align", state, exit, "01:30:00|cpu=1,mem=" + memory + ",node=1||" + cpu + "||");
    }

    private void step(String step, String state, String exit, int tasks, String largest, String total) {
        row("." + step, "|" + step, state, exit, "||" + tasks + "||" + largest + "|" + total);
    }

    private void row(String step, String names, String state, String exit, String rest) {
        String at = LocalDateTime.of(2025, 3, 1, 8, 0).plusDays(id).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
        rows.append(String.join("|", id + step, names, state, exit, at, at, "01:00:00", rest) + "\n");
    }

    private void killed(String memory, String peak) {
        job("OUT_OF_MEMORY", "0:125", memory, "00:58:00");
        step("batch", "OUT_OF_MEMORY", "0:125", 1, peak, "fs/disk=9000,mem=" + peak + ",vmem=0");
    }

    private void completed(String memory, String peak, String read, String cpu) {
        job("COMPLETED", "0:0", memory, cpu);
        step("batch", "COMPLETED", "0:0", 1, peak, "fs/disk=" + read + ",mem=" + peak + ",vmem=0");
    }

    private String[] lastJob(String release, String format) throws IOException {
        Path cluster = Files.writeString(home.resolve("cluster.txt"), """
                Configuration data as of 2025-03-01T08:00:00
                JobAcctGatherFrequency  = task=30
                JobAcctGatherType       = jobacct_gather/cgroup
                SLURM_VERSION           = %s
                CgroupPlugin            = autodetect

                NodeName=n1 CPUTot=32 RealMemory=250000 State=IDLE Partitions=main

                PartitionName=main Default=YES MaxTime=4-00:00:00 Nodes=n1 State=UP
                """.formatted(release));
        Path history = Files.writeString(home.resolve("jobs.txt"), rows);
        return new String[] {
            "job", "" + id, "--history", history.toString(), "--cluster", cluster.toString(), "--format", format
        };
    }

    private String text(String release) throws IOException {
        return InProcess.offline(home).run(lastJob(release, "text")).ok();
    }

    private JsonNode json(String release) throws IOException {
        return InProcess.json(InProcess.offline(home).run(lastJob(release, "json")));
    }

    @Test
    void aKillThatNoSampleSawDoublesTheLimit() throws IOException {
        killed("8G", "300M");
        assertThat(text(SAMPLING)).contains("of 8G in samples that missed its peak", "Next run: --mem=16G");
    }

    @Test
    void aKillAtTheKernelsPeakDoublesTheLimit() throws IOException {
        killed("8G", "8193M");
        assertThat(text(COUNTING)).contains("Next run: --mem=16G").doesNotContain("missed");
    }

    @ParameterizedTest
    @CsvSource({"1", "5", "40"})
    void samplesThatMissedAKillNeverJustifyGoingBackToItsLimit(int runsSince) throws IOException {
        killed("8G", "300M");
        for (int i = 0; i < runsSince; i++) {
            completed("16G", "300M", "9000", "00:58:00");
        }
        assertThat(text(SAMPLING)).doesNotContain("--mem=");
    }

    @Test
    void aRequestFarAboveSuchAKillIsStillCut() throws IOException {
        killed("8G", "300M");
        for (int i = 0; i < 12; i++) {
            completed("200G", "300M", "9000", "00:58:00");
        }
        assertThat(text(SAMPLING)).containsPattern("Next run: --mem=[2-9]\\dG");
    }

    @Test
    void aKillThatTheSamplesSawIsOutweighedByLaterRuns() throws IOException {
        killed("8G", "7900M");
        for (int i = 0; i < 40; i++) {
            completed("16G", "300M", "9000", "00:58:00");
        }
        assertThat(text(SAMPLING)).containsPattern("Next run: --mem=([1-7]G|\\d+M)");
    }

    @ParameterizedTest
    @CsvSource({
        "24.11.5,8G,50G,00:58:00,CPU-bound",
        "24.11.5,7G,7G,00:35:00,CPU-bound",
        "24.11.5,7G,9000,00:58:00,well sized",
        "24.11.5,7G,9000,00:35:00,memory-bound",
        "22.05.8,7G,7G,00:58:00,well sized"
    })
    void pageCacheIsNotMemoryWellUsed(String release, String peak, String read, String cpu, String verdict)
            throws IOException {
        completed("8G", peak, read, cpu);
        assertThat(json(release).get("verdict").asText()).isEqualTo(verdict);
        assertThat(text(release).contains("page cache")).isEqualTo(verdict.equals("CPU-bound"));
        assertThat(text(release)).doesNotContain("--mem=");
    }

    @ParameterizedTest
    @CsvSource({"40G,0,CANCELLED", "9000,0,OUT_OF_MEMORY", "40G,20G,OUT_OF_MEMORY"})
    void tasksThatFilledTheCacheInTurnAndWereCancelledWereNotKilledForMemory(String read, String virtual, String state)
            throws IOException {
        job("CANCELLED by 0", "0:0", "8G", "00:58:00");
        step("batch", "CANCELLED", "0:15", 1, "5M", "fs/disk=9000,mem=5M,vmem=" + virtual);
        step("0", "CANCELLED", "0:15", 2, "7800M", "fs/disk=" + read + ",mem=15G,vmem=" + virtual);
        assertThat(json(COUNTING).get("state").asText()).isEqualTo(state);
        assertThat(text(COUNTING).contains("--mem=")).isEqualTo(state.equals("OUT_OF_MEMORY"));
    }
}

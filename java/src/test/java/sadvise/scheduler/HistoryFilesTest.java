package sadvise.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.slurm.accounting.ReadSummary;

class HistoryFilesTest {
    private static final String TORQUE =
            "01/02/2025 10:00:00;E;7[3].head;user=u jobname=fit-3 queue=batch ctime=1735800000 start=1735800060 exec_host=n1/0-3+n2/0-3"
                    + " Resource_List.nodes=2:ppn=4 Resource_List.pmem=2gb Resource_List.walltime=01:00:00 end=1735801860 Exit_status=0"
                    + " resources_used.cput=03:00:00 resources_used.mem=2048kb resources_used.walltime=00:30:00\n";

    @Test
    void anLsfSummaryReadsAsAQuarterOfItsMemoryAndNearlyTwoBusyCores() throws Exception {
        Run run = Logs.read(Logs.lsf(42, "align", 1024, "Successfully completed."))
                .get(0);
        assertThat(run.usage().peak()).isEqualTo(Memory.ofGib(1));
        assertThat(run.allocation()).isEqualTo(new Allocation(4, 1, 0, Memory.ofGib(4), TimeLimit.ofMinutes(120)));
        assertThat(run.busyCpus()).isBetween(1.67, 1.69);
        assertThat(List.of(run.id(), run.name(), run.user(), run.partition()))
                .containsExactly("42", "align", "u", "normal");
        assertThat(run.submit()).isEqualTo("2025-01-02T09:00:00Z");
    }

    @Test
    void aSummaryWithoutItsHeadTakesItsIdFromTheFile() throws Exception {
        String report = Logs.lsf(42, "align", 1024, "");
        Run run = Logs.read(report.substring(report.indexOf("Resource usage"))).get(0);
        assertThat(run.id()).isEqualTo("77");
        assertThat(run.elapsed()).hasSeconds(103);
    }

    @ParameterizedTest
    @CsvSource({
        "Successfully completed.,COMPLETED",
        "Exited with exit code 1.,FAILED",
        "TERM_MEMLIMIT: killed.,OUT_OF_MEMORY",
        "TERM_RUNLIMIT: killed.,TIMEOUT",
        "TERM_FORCE_OWNER: killed.,CANCELLED"
    })
    void anLsfEndingGivesTheState(String ending, RunState state) throws Exception {
        assertThat(Logs.read(Logs.lsf(1, "a", 1, ending)).get(0).state()).isEqualTo(state);
    }

    @Test
    void theCommandsThatLsfNamesAJobByAreNotKept() throws Exception {
        assertThat(Logs.read(Logs.lsf(1, "#!/bin/sh;#BSUB -n 4;./work --token secret", 1, ""))
                        .get(0)
                        .name())
                .isEqualTo(HistoryFiles.nameOfUnnamed("#!/bin/sh\n#BSUB -n 8\n./work --token secret\n"))
                .doesNotContain("secret");
    }

    @Test
    void aPbsProRecordGivesWhatWasHeldAndUsed() throws Exception {
        Run run = Logs.read("01/02/2025 09:00:00;Q;101.head;queue=workq\n" + Logs.pro(1, 1 << 20, 0))
                .get(0);
        assertThat(run.allocation()).isEqualTo(new Allocation(16, 1, 0, Memory.ofGib(128), TimeLimit.ofMinutes(1440)));
        assertThat(run.usage().peakPerNode()).isEqualTo(Memory.ofGib(1));
        assertThat(run.busyCpus()).isEqualTo(3.5);
        assertThat(run.account()).isEqualTo("the lab");
    }

    @Test
    void aTorqueArrayTaskIsReadAndTheArraysOwnRecordIsNot() throws Exception {
        assertThat(Logs.read(TORQUE + TORQUE.replace("[3]", "[]")))
                .singleElement()
                .satisfies(run -> {
                    assertThat(List.of(run.id(), run.name())).containsExactly("7_3", "fit");
                    assertThat(run.allocation())
                            .isEqualTo(new Allocation(8, 2, 0, Memory.ofGib(16), TimeLimit.ofMinutes(60)));
                    assertThat(run.busyCpus()).isEqualTo(6);
                });
    }

    @Test
    void usageThatMayCoverOnlyTheFirstNodeIsUnknown() throws Exception {
        assertThat(Logs.read(TORQUE.replace("cput=03", "cput=01")).get(0).usage())
                .isEqualTo(Usage.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({
        "-10,OTHER,OUT_OF_MEMORY",
        "-11,OTHER,TIMEOUT",
        "-27,OUT_OF_MEMORY,OTHER",
        "-29,TIMEOUT,OTHER",
        "1,FAILED,FAILED",
        "271,CANCELLED,CANCELLED"
    })
    void proAndTorqueNumberTheirKillsDifferently(int status, RunState inPro, RunState inTorque) throws Exception {
        assertThat(Logs.read(Logs.pro(1, 1, status) + TORQUE.replace("status=0", "status=" + status)))
                .map(Run::state)
                .containsExactly(inPro, inTorque);
    }

    @Test
    void aSignalAtALimitIsThatLimitsKill() throws Exception {
        assertThat(Logs.read(Logs.pro(1, 129L << 20, 271)
                        + Logs.pro(2, 1, 271).replace("used.walltime=01:00:00", "used.walltime=24:00:31")))
                .map(Run::state)
                .containsExactly(RunState.OUT_OF_MEMORY, RunState.TIMEOUT);
    }

    @Test
    void aDirectoryMayMixSchedulersLongOutputAndOtherFiles(@TempDir Path directory) throws Exception {
        Files.writeString(
                Files.createDirectory(directory.resolve("2025")).resolve("20250102"),
                Logs.pro(1, 1, 0) + Logs.pro(2, 1, 0).substring(0, 99));
        Files.writeString(directory.resolve("a.out"), "step done\n".repeat(50_000) + Logs.lsf(5, "a", 1, ""));
        Files.writeString(directory.resolve("jobs.txt"), "JobID|State|Elapsed\n9|COMPLETED|00:01:00\n");
        Files.writeString(directory.resolve("notes.txt"), "nothing\n");
        List<String> notes = new ArrayList<>();
        List<String> ids = new ArrayList<>();
        HistoryFiles files = new HistoryFiles(null, () -> LsfMemory.USUAL, notes::add);

        ReadSummary tally = files.read(directory, job -> ids.add(job.run().id()));

        assertThat(ids).containsExactly("101", "5", "9");
        assertThat(tally.firstProblem())
                .isEqualTo(directory.resolve("2025/20250102") + ", line 2: it has no Exit_status");
        assertThat(tally.missing()).contains(ReadSummary.Missing.MEMORY_USED).doesNotContain(ReadSummary.Missing.STATE);
        assertThat(notes).singleElement().asString().contains("skipped 1 file", "notes.txt");
        assertThat(files.read(directory.resolve("*.out"), job -> {}).runs()).isEqualTo(1);
        assertThatThrownBy(() -> files.read(directory.resolve("*.log"), job -> {}))
                .hasMessageEndingWith("matches no file");
    }

    @Test
    void aFigureThatIsNotOneIsAnErrorRatherThanAGuess() {
        assertThatThrownBy(() -> Logs.read(Logs.lsf(1, "a", 1024, "").replace("1024 MB", "1,024 MB")))
                .hasMessageContaining("its max memory is not a size");
    }
}

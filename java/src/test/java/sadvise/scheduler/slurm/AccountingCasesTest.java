package sadvise.scheduler.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;
import sadvise.script.submit.CommandSignatures;

/** Accounting that is easy to misread. */
class AccountingCasesTest {
    private static final String STEPS = "JobID|State|Start|End|NNodes|NodeList|NTasks|ReqMem|MaxRSS\n";

    @Test
    void maxRssIsOneTasksPeak() throws InputException {
        Run run = Saved.only("JobID|ReqMem|NTasks|MaxRSS\n1|8G||\n1.0||4|1536M\n");
        assertThat(run.usage().peak()).isEqualTo(Memory.ofGib(6));
    }

    @Test
    void theRecordedTotalBeatsTheProduct() throws InputException {
        Run run = Saved.only(
                "JobID|ReqMem|NTasks|MaxRSS|TRESUsageInTot\n1|8G|||\n1.0||4|1536M|cpu=00:01:00,mem=2G,vmem=9G\n");
        assertThat(run.usage().peak()).isEqualTo(Memory.ofGib(2));
    }

    @Test
    void withoutATaskCountAParallelStepsPeakIsUnknown() throws InputException {
        assertThat(Saved.only("JobID|AllocCPUS|MaxRSS\n1|32|\n1.batch|32|9M\n1.0|32|2G\n")
                        .usage()
                        .peak())
                .isNull();
        assertThat(Saved.only("JobID|AllocCPUS|MaxRSS\n1|32|\n1.batch|32|2G\n")
                        .usage()
                        .peak())
                .isEqualTo(Memory.ofGib(2));
        assertThat(Saved.only(
                                "JobID|AllocCPUS|MaxRSS|TotalCPU|AveCPU\n1|32||40:00.000|\n1.0|32|2G|40:00.000|00:10:00\n")
                        .usage()
                        .peak())
                .isEqualTo(Memory.ofGib(8));
    }

    @Test
    void requestAndUseAreOnDifferentRows() throws InputException {
        Run run = Saved.only("JobID|NTasks|ReqMem|MaxRSS\n103||4000M|\n103.batch|1||20M\n103.0|1||1000M\n");
        assertThat(run.allocation().memory()).isEqualTo(Memory.ofMib(4000));
        assertThat(run.usage().peak()).isEqualTo(Memory.ofMib(1020));
    }

    @Test
    void aJobNeedsNoBatchStep() throws InputException {
        Run run =
                Saved.only("JobID|NCPUS|ReqMem|MaxRSS\n104|1|2000Mn|\n104.extern|1|2000Mn|0\n104.0|1|2000Mn|512000K\n");
        assertThat(run.allocation().memory()).isEqualTo(Memory.ofMib(2000));
        assertThat(run.usage().peak()).isEqualTo(Memory.ofMib(500));
    }

    @Test
    void aCompletedJobAtItsLimitWasNotKilled() throws InputException {
        assertThat(Saved.only("JobID|State|ReqMem|MaxRSS\n1|COMPLETED|20G|\n1.batch|COMPLETED||20470M\n")
                        .state())
                .isEqualTo(RunState.COMPLETED);
    }

    @ParameterizedTest
    @CsvSource({
        "2,8,6Gn,12288",
        "2,8,12G,12288",
        "1,6,1500Mc,9000",
        "1,1,1.50G,1536",
        "1,2,0.50Gc,1024",
        "1,1,2252800K,2200"
    })
    void everyFormOfReqMemBecomesTheWholeJobs(int nodes, int cpus, String asked, long mib) throws InputException {
        assertThat(Saved.only("JobID|NNodes|AllocCPUS|ReqMem\n1|" + nodes + "|" + cpus + "|" + asked + "\n")
                        .allocation()
                        .memory())
                .isEqualTo(Memory.ofMib(mib));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0n", "0?", "0", "16?", "18446744073709551616.00M"})
    void aMeaninglessReqMemYieldsToTheAllocation(String asked) throws InputException {
        assertThat(Saved.only("JobID|ReqMem|AllocTRES\n1|" + asked + "|cpu=1,mem=3G\n")
                        .allocation()
                        .memory())
                .isEqualTo(Memory.ofGib(3));
        assertThat(Saved.only("JobID|ReqMem|AllocTRES\n1|" + asked + "|cpu=1\n")
                        .allocation()
                        .memory())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({"1-06:00:00,108000000", "07:30.000,450000", "00:00.804,804", "1566-14:49:13,135355753000"})
    void durationsHaveDaysOrFractions(String text, long millis) throws InputException {
        assertThat(Saved.only("JobID|TotalCPU\n1|" + text + "\n").usage().cpuTime())
                .isEqualTo(Duration.ofMillis(millis));
    }

    @Test
    void reservedTimeIsNotUsedTime() throws InputException {
        assertThat(Saved.only("JobID|AllocCPUS|Elapsed|CPUTimeRAW|TotalCPU\n1|8|01:00:00|28800|02:00:00\n")
                        .busyCpus())
                .isEqualTo(2.0);
        assertThat(Saved.only("JobID|AllocCPUS|Elapsed|CPUTimeRAW\n1|8|01:00:00|28800\n")
                        .busyCpus())
                .isNull();
    }

    @Test
    void cpuTimeIsNotCountedTwiceNorTakenAsZeroWithoutSteps() throws InputException {
        assertThat(Saved.only("JobID|TotalCPU\n1|03:00.000\n1.batch|01:00.000\n1.0|02:00.000\n")
                        .usage()
                        .cpuTime())
                .isEqualTo(Duration.ofMinutes(3));
        assertThat(Saved.only("JobID|Elapsed|TotalCPU\n1|05:00:00|00:00:00\n")
                        .usage()
                        .cpuTime())
                .isNull();
    }

    @Test
    void theSampledCpuTimeStandsInForKilledChildren() throws InputException {
        Run run = Saved.only(
                "JobID|State|TotalCPU|TRESUsageInTot\n1|TIMEOUT|00:00.004|\n1.batch|CANCELLED|00:00.004|cpu=00:59:30,mem=1G\n");
        assertThat(run.usage().cpuTime()).isEqualTo(Duration.ofSeconds(3570));
    }

    @Test
    void anOddRowIsSkippedAndCounted() throws InputException {
        Saved saved = Saved.read(
                "JobID|State|Elapsed\n1|COMPLETED|00:01:00\n2|COMPLETED|\n3|COMPLETED|soon\nnonsense\n4|COMPLETED|00:04:00\n");
        assertThat(saved.runs()).extracting(Run::id).containsExactly("1", "4");
        assertThat(saved.summary().notes()).contains("skipped 3 of 5 rows (first at line 3: its times are empty)");
    }

    @Test
    void wordsStandForTimes() throws InputException {
        List<Run> runs = Saved.read(
                        "JobID|State|Start|Elapsed|Timelimit\n1|CANCELLED by 7|None|00:00:00|Partition_Limit\n2|PENDING|Unknown|00:00:00|UNLIMITED\n")
                .runs();
        assertThat(runs).hasSize(2).allSatisfy(run -> {
            assertThat(run.start()).isNull();
            assertThat(run.elapsed()).isNull();
        });
        assertThat(runs).extracting(run -> run.allocation().timeLimit()).containsExactly(null, TimeLimit.unlimited());
    }

    @Test
    void aRequeuedJobIsTwoAttemptsEachWithItsSteps() throws InputException {
        List<Run> runs = Saved.read("""
                JobID|State|Start|Elapsed|MaxRSS
                5.batch|COMPLETED|2025-01-01T04:00:00|00:20:00|1G
                5|REQUEUED|2025-01-01T00:00:00|03:00:00|
                5|COMPLETED|2025-01-01T04:00:00|00:20:00|
                5.batch|CANCELLED|2025-01-01T00:00:00|03:00:00|7G
                """).runs();
        assertThat(runs).extracting(Run::state).containsExactly(RunState.REQUEUED, RunState.COMPLETED);
        assertThat(runs).extracting(Run::key).doesNotHaveDuplicates();
        assertThat(runs).extracting(run -> run.usage().peak()).containsExactly(Memory.ofGib(7), Memory.ofGib(1));
    }

    @Test
    void aReusedIdIsTwoJobs() throws InputException {
        List<Run> runs = Saved.read(
                        "JobID|Submit|MaxRSS\n9|2019-03-01T10:00:00|\n9.batch|2019-03-01T10:00:00|1G\n9|2025-03-01T10:00:00|\n9.batch|2025-03-01T10:00:00|2G\n")
                .runs();
        assertThat(runs).extracting(Run::key).doesNotHaveDuplicates();
        assertThat(runs).extracting(run -> run.usage().peak()).containsExactly(Memory.ofGib(1), Memory.ofGib(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"map|sort", "a||b", "ends|", "|"})
    void aNameMayHoldTheDelimiter(String name) throws InputException {
        assertThat(Saved.only("JobID|JobName|Partition|State|MaxRSS\n1|" + name + "|main|COMPLETED|\n")
                        .name())
                .isEqualTo(name);
        assertThat(Saved.only("JobID|JobName|State|MaxRSS|\n1|" + name + "|COMPLETED||\n")
                        .name())
                .isEqualTo(name);
    }

    @Test
    void aNameAndACommandLineMayBothHoldIt() throws InputException {
        Run run = Saved.only(
                "JobID|JobName|WorkDir|SubmitLine|State\n1|map|sort|/data|sbatch -J map|sort go.sh|COMPLETED\n");
        assertThat(run.name()).isEqualTo("map|sort");
        assertThat(run.signature()).isEqualTo(CommandSignatures.ofSubmitLine("sbatch -J map|sort go.sh", "/data"));
    }

    @Test
    void aCommandLineMaySpanLines() throws InputException {
        String line = "sbatch --wrap cd data\n\n# count\ncat x | wc -l";
        for (String text : List.of(
                "JobID|SubmitLine|State\n1|" + line + "|COMPLETED\n2|srun x|FAILED\n",
                "JobID|State|SubmitLine\n1|COMPLETED|" + line + "\n2|FAILED|srun x\n")) {
            Saved saved = Saved.read(text);
            assertThat(saved.summary().skipped()).isZero();
            assertThat(saved.runs())
                    .extracting(Run::signature)
                    .containsExactly(
                            CommandSignatures.ofSubmitLine(line, ""), CommandSignatures.ofSubmitLine("srun x", ""));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gres/gpu=2,gres/gpu:a40=2",
                "gres/gpu:a40=2,gres/gpu=2",
                "gres/gpu:a40=1,gres/gpu:v100=1",
                "gres/gpu=2,gres/gpumem=9,gres/gpuutil=7"
            })
    void typedGpusAreNotCountedTwice(String tres) throws InputException {
        assertThat(Saved.only("JobID|AllocTRES\n1|cpu=4," + tres + "\n")
                        .allocation()
                        .gpus())
                .isEqualTo(2);
    }

    @Test
    void gpuUseAndDiskTrafficComeFromTheSteps() throws InputException {
        Usage usage = Saved.only(
                        "JobID|TRESUsageInTot|TRESUsageOutTot\n1||\n1.batch|fs/disk=1024,gres/gpumem=0,gres/gpuutil=0,mem=1M|fs/disk=1024\n1.0|fs/disk=2048,gres/gpumem=30G,gres/gpuutil=170,mem=1G|\n")
                .usage();
        assertThat(usage.gpuUtilisation()).isEqualTo(170);
        assertThat(usage.gpuMemory()).isEqualTo(Memory.ofGib(30));
        assertThat(usage.disk()).isEqualTo(Memory.ofKib(4));
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED,0:9,CANCELLED by 64030,300M,OUT_OF_MEMORY",
        "FAILED,0:9,CANCELLED by 64030,80M,FAILED",
        "CANCELLED by 1000,0:0,CANCELLED,300M,CANCELLED",
        "TIMEOUT,0:0,CANCELLED,300M,TIMEOUT",
        "FAILED,1:0,FAILED,300M,FAILED",
        "COMPLETED,0:0,OUT_OF_MEMORY,90M,OUT_OF_MEMORY"
    })
    void aMemoryKillIsToldFromOtherEnds(String job, String exit, String step, String peak, RunState state)
            throws InputException {
        assertThat(Saved.only("JobID|State|ExitCode|ReqMem|MaxRSS\n1|" + job + "|" + exit + "|100M|\n1.batch|" + step
                                + "|" + exit + "||" + peak + "\n")
                        .state())
                .isEqualTo(state);
    }

    @Test
    void theLaterRowOfAJobWins() throws InputException {
        Run run = Saved.only("""
                JobID|State|Submit|ReqMem|MaxRSS
                1|COMPLETED|2025-01-01T00:00:00|16?|
                1.batch|RUNNING|2025-01-01T00:00:00||
                1|COMPLETED|2025-01-01T00:00:00|100M|
                1.batch|COMPLETED|2025-01-01T00:00:00||40M
                """);
        assertThat(run.allocation().memory()).isEqualTo(Memory.ofMib(100));
        assertThat(run.usage().peak()).isEqualTo(Memory.ofMib(40));
    }

    @Test
    void useIsUnknownUntilEveryStepHasEnded() throws InputException {
        assertThat(Saved.only("JobID|State|MaxRSS\n1|COMPLETED|\n1.batch|RUNNING|\n1.0|COMPLETED|5M\n")
                        .usage())
                .isEqualTo(Usage.UNKNOWN);
    }

    @Test
    void stepsInTurnCountOnceAndStepsAtOnceAddUp() throws InputException {
        String job = STEPS
                + row("1", 0, 20, "n1", 1, "16G|")
                + row("1.batch", 0, 20, "n1", 1, "|1G")
                + row("1.0", 0, 10, "n1", 1, "|4G");
        assertThat(Saved.only(job + row("1.1", 10, 20, "n1", 1, "|3G")).usage().peak())
                .isEqualTo(Memory.ofGib(5));
        assertThat(Saved.only(job + row("1.1", 9, 20, "n1", 1, "|3G")).usage().peak())
                .isEqualTo(Memory.ofGib(8));
    }

    @Test
    void stepsWithoutTimesRanInTurnOnlyIfTheJobWasLongEnough() throws InputException {
        String steps = "||\n1.0|00:10:00|1|4G\n1.1|00:10:00|1|3G\n";
        assertThat(Saved.only("JobID|Elapsed|NTasks|MaxRSS\n1|00:20:00" + steps)
                        .usage()
                        .peak())
                .isEqualTo(Memory.ofGib(4));
        assertThat(Saved.only("JobID|Elapsed|NTasks|MaxRSS\n1|00:11:00" + steps)
                        .usage()
                        .peak())
                .isEqualTo(Memory.ofGib(7));
    }

    @Test
    void stepsOnDifferentNodesDoNotShareOne() throws InputException {
        Usage usage = Saved.only(STEPS
                        + row("1", 0, 20, "n[1-3]", 3, "48G|")
                        + row("1.batch", 0, 20, "n1", 1, "|1G")
                        + row("1.extern", 0, 20, "n[1-3]", 3, "|0")
                        + row("1.0", 0, 20, "n1", 1, "|4G")
                        + row("1.1", 0, 20, "n2", 1, "|3G"))
                .usage();
        assertThat(usage.peak()).isEqualTo(Memory.ofGib(8));
        assertThat(usage.peakPerNode()).isEqualTo(Memory.ofGib(5));
        assertThat(usage.workingNodes()).isEqualTo(2);
    }

    @Test
    void aScriptsOwnPeakDoesNotTakeACompletedJobOverItsLimit() throws InputException {
        Run run = Saved.only(STEPS
                + row("1", 0, 20, "n1", 1, "8G|")
                + row("1.batch", 0, 20, "n1", 1, "|7G")
                + row("1.0", 10, 20, "n1", 1, "|7G"));
        assertThat(run.usage().peak()).isEqualTo(Memory.ofGib(8));
    }

    @Test
    void oneCommandLineInAnotherDirectoryIsAnotherScript() throws InputException {
        Saved saved = Saved.read(
                "JobID|WorkDir|SubmitLine\n1_1|/a|sbatch --mem=2G go.sh\n1_2|/a|sbatch --mem=2G go.sh\n2|/b|sbatch --mem=2G go.sh\n3|/b|sbatch go.sh --mem=2G\n");
        assertThat(saved.runs())
                .extracting(run -> run.signature().script())
                .containsExactly("/a/go.sh", "/a/go.sh", "/b/go.sh", "/b/go.sh");
        assertThat(saved.jobs()).extracting(job -> job.options().size()).containsExactly(1, 1, 1, 0);
    }

    private static String row(String id, int from, int to, String nodes, int count, String memory) {
        return String.format(
                Locale.ROOT,
                "%s|COMPLETED|2025-01-01T00:%02d:00|2025-01-01T00:%02d:00|%d|%s|%s|%s\n",
                id,
                from,
                to,
                count,
                nodes,
                id.contains(".") ? count : "",
                memory);
    }
}

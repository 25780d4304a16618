package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.Durations;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

/** {@code sadvise job} on saved accounting. */
class JobSavedTest {
    private static final String HEADER =
            "JobID|User|JobName|State|ExitCode|Submit|Start|Elapsed|Timelimit|AllocTRES|NTasks|TotalCPU|MaxRSS|TRESUsageInTot|Reason|SubmitLine\n";
    private static final String NODES =
            "NODELIST PARTITION CPUS MEMORY\na[1-20] main* 32 64000\nb[1-4] main* 64 256000\n";

    @TempDir
    Path home;

    private static String job(
            String id, int day, String state, String elapsed, String limit, String held, String cpu, String peak) {
        return job(id, day, state, elapsed, limit, held, cpu, peak, "", "");
    }

    private static String job(
            String id,
            int day,
            String state,
            String elapsed,
            String limit,
            String held,
            String cpu,
            String peak,
            String usage,
            String line) {
        String at = String.format(Locale.ROOT, "2025-03-%02dT08:00:00", day);
        return String.join(
                        "|", id, "ana", "align", state, "0:0", at, at, elapsed, limit, held, "", cpu, "", "", "None",
                        line)
                + "\n"
                + String.join(
                        "|",
                        id + ".batch",
                        "",
                        "batch",
                        state.equals("TIMEOUT") || state.equals("REQUEUED") ? "CANCELLED" : state,
                        "0:0",
                        at,
                        at,
                        elapsed,
                        "",
                        "",
                        "1",
                        cpu,
                        peak,
                        usage,
                        "",
                        "")
                + "\n";
    }

    private String[] arguments(String history, String... words) throws IOException {
        Path jobs =
                Files.writeString(home.resolve("jobs.txt"), history.startsWith("JobID") ? history : HEADER + history);
        return Stream.concat(
                        Stream.of(words),
                        Stream.of(
                                "--history",
                                jobs.toString(),
                                "--cluster",
                                Files.writeString(home.resolve("nodes.txt"), NODES)
                                        .toString()))
                .toArray(String[]::new);
    }

    private Result run(String history, String... words) throws IOException {
        return InProcess.offline(home).run(arguments(history, words));
    }

    /** At high caution the advice is silent on a single run. */
    private String cautiously(String history) throws IOException {
        Map<String, String> environment = new HashMap<>(InProcess.offline(home).environment());
        environment.put("SADVISE_CAUTION", "high");
        return new InProcess(environment, home, "ana", 200)
                .run(arguments(history, "job", "1"))
                .ok();
    }

    private JsonNode review(String history, String id) throws IOException {
        return InProcess.json(run(history, "job", id, "--format", "json"));
    }

    @Test
    void aWellSizedJobReadsAsSeffWouldHaveIt() throws IOException {
        String history = job("1", 1, "COMPLETED", "00:08:24", "00:15:00", "cpu=4,mem=4G,node=1", "28:43.000", "3.52G");
        assertThat(run(history, "job", "1").ok())
                .contains(
                        "[#################...]  85.5%",
                        "[##################..]  88.0%", "well sized", "Next run: no change");
        JsonNode review = review(history, "1.batch");
        assertThat(review.toString())
                .contains(
                        "\"state\":\"COMPLETED\"",
                        "\"elapsed_s\":504",
                        "\"cpu_efficiency\":0.8547",
                        "\"mem_used_mb\":3605",
                        "\"mem_requested_mb\":4096",
                        "\"findings\":[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            COMPLETED; cpu=4,mem=8G,node=1; 03:50:00; 1G;; CPU-bound; memory to spare
            COMPLETED; cpu=4,mem=8G,node=1; 02:10:00; 7G;; memory-bound; more of its memory
            OUT_OF_MEMORY; cpu=4,mem=8G,node=1; 03:50:00; 7G;; memory-bound; killed for memory
            TIMEOUT; cpu=4,mem=8G,node=1; 03:50:00; 7G;; CPU-bound; time ran out
            COMPLETED; cpu=16,mem=8G,node=1; 00:59:00; 1G; fs/disk=900G; idle; one core of 16
            COMPLETED; cpu=4,mem=8G,node=1; 00:20:00; 1G; fs/disk=900G; I/O-bound; 900G
            COMPLETED; cpu=4,mem=8G,node=1; 00:00:03; 1G;; idle; next to no CPU
            COMPLETED; cpu=8,mem=8G,node=2; 03:59:00; 1G;; idle; one node of 2
            COMPLETED; cpu=8,gres/gpu=2,mem=8G,node=1; 01:00:00; 1G; gres/gpumem=30G,gres/gpuutil=190; GPU-bound; GPUs were busy
            COMPLETED; cpu=8,gres/gpu=1,mem=8G,node=1; 07:50:00; 1G; gres/gpumem=0,gres/gpuutil=0; idle; no sample shows work on a GPU
            COMPLETED; cpu=8,gres/gpu=2,mem=8G,node=1; 01:00:00; 1G;; unknown; does not show what its GPUs did
            """)
    void givesAVerdict(String state, String held, String cpu, String peak, String usage, String verdict, String reason)
            throws IOException {
        JsonNode review = review(
                job("1", 1, state, "01:00:00", "01:00:00", held, cpu, peak, usage == null ? "" : usage, ""), "1");
        assertThat(review.get("verdict").asText()).isEqualTo(verdict);
        assertThat(review.get("verdict_reason").asText()).contains(reason);
    }

    @Test
    void theVerdictAgreesWithTheIoBoundRuleWhateverCountsAsIdle() throws IOException {
        String history = IntStream.rangeClosed(1, 6)
                .mapToObj(day -> job(
                        "" + day,
                        day,
                        "COMPLETED",
                        "01:00:00",
                        "01:30:00",
                        "cpu=2,mem=2G,node=1",
                        "00:30:00",
                        "1G",
                        "fs/disk=900G",
                        ""))
                .collect(Collectors.joining());
        JsonNode review = InProcess.json(InProcess.offline(home)
                .with(Map.of("SADVISE_THRESHOLDS_CPU_IDLE", "0.1"))
                .run(arguments(history, "job", "6", "--format", "json")));
        assertThat(review.get("findings").findValuesAsText("rule")).contains("io-bound");
        assertThat(review.get("verdict").asText()).isEqualTo("I/O-bound");
    }

    @Test
    void gpuUseIsAShareOfAllItsGpus() throws IOException {
        String held = "cpu=8,gres/gpu:a40=2,gres/gpu=2,mem=8G,node=1";
        JsonNode measured = review(
                job(
                        "1",
                        1,
                        "COMPLETED",
                        "01:00:00",
                        "02:00:00",
                        held,
                        "01:00:00",
                        "1G",
                        "gres/gpumem=30G,gres/gpuutil=150",
                        ""),
                "1");
        assertThat(measured.toString()).contains("\"gpus\":2", "\"gpu_efficiency\":0.75", "\"gpu_mem_used_mb\":30720");
        JsonNode unmeasured = review(job("1", 1, "COMPLETED", "01:00:00", "02:00:00", held, "01:00:00", "1G"), "1");
        assertThat(unmeasured.get("gpu_efficiency").isNull()).isTrue();
        assertThat(unmeasured.at("/unknown/gpu_efficiency").asText()).contains("gres/gpuutil");
    }

    @Test
    void aPeakAtTheLimitMayBePageCacheAndRaisesNothing() throws IOException {
        String text = run(
                        job("1", 1, "COMPLETED", "01:00:00", "01:30:00", "cpu=1,mem=20G,node=1", "00:58:00", "20470M"),
                        "job",
                        "1")
                .ok();
        assertThat(text)
                .contains("may include page cache", "Next run: no change")
                .doesNotContain("memory-bound");
    }

    @Test
    void aFigureThatAccountingCannotSupportIsUnknownWithTheReason() throws IOException {
        assertThat(run(
                                "JobID|State|Elapsed|Timelimit|AllocCPUS|ReqMem|MaxRSS\n1|COMPLETED|01:00:00|UNLIMITED|8|8G|\n1.0|COMPLETED|01:00:00||8||500M\n",
                                "job",
                                "1")
                        .ok())
                .contains(
                        "unknown: the history has no TotalCPU column",
                        "peaked at 500M, but the history has no NTasks column",
                        "unknown: it ran for 1:00:00 with no limit")
                .doesNotContain("--mem");
        JsonNode withoutSteps = review(
                job("1", 1, "COMPLETED", "01:00:00", "02:00:00", "cpu=1,mem=1G", "00:00:00", "")
                        .lines()
                        .findFirst()
                        .orElseThrow(),
                "1");
        assertThat(withoutSteps.toString()).contains("\"cpu_efficiency\":null", "\"mem_used_mb\":null", "sacct -X");
    }

    @Test
    void aLimitThatIsNotOnRecordIsNotTakenForTheDefault() throws IOException {
        Path jobs =
                Files.writeString(home.resolve("jobs.txt"), "JobID|JobName|State|Elapsed\n1|align|TIMEOUT|00:30:00\n");
        Path nodes = Files.writeString(
                home.resolve("nodes.txt"), "PARTITION MEMORY TIMELIMIT DEFAULTTIME\nmain* 64000 2-00:00:00 10:00\n");
        assertThat(InProcess.offline(home)
                        .run("job", "1", "--history", jobs.toString(), "--cluster", nodes.toString())
                        .ok())
                .contains("its limit is not on record")
                .doesNotContain("--time");
    }

    @Test
    void theNextRunIsTheAdviceAndNothingElse() throws IOException {
        String history = job(
                "1",
                1,
                "COMPLETED",
                "01:00:00",
                "1-00:00:00",
                "cpu=16,mem=60G,node=1",
                "00:59:00",
                "3G",
                "",
                "sbatch -c 16 --mem=60G --wrap align");
        assertThat(cautiously(history))
                .contains("Next run: no change", "with 1 similar run to go by, no cut is both safe and worth it");
        JsonNode review = review(history, "1");
        JsonNode findings = review.get("findings");
        assertThat(findings.findValuesAsText("rule")).containsExactly("mem-over", "time-over");
        assertThat(review.at("/next_run/mem")).isEqualTo(findings.findValue("mem"));
        assertThat(review.at("/next_run/time")).isEqualTo(findings.findValue("time"));
        assertThat(review.get("next_run")).hasSize(2);
        assertThat(run(history, "job", "1", "--scale", "10").ok()).contains("Full run: --mem=40G --time=13:00:00");
    }

    @Test
    void aKilledJobThatCannotBeRecognisedGetsDoubleItsLimit() throws IOException {
        String history = job("1", 1, "OUT_OF_MEMORY", "01:00:00", "01:30:00", "cpu=4,mem=4G,node=1", "03:59:00", "4G")
                .replace("align", "interactive");
        JsonNode review = review(history, "1");
        assertThat(review.get("findings")).isEmpty();
        assertThat(review.get("next_run").toString()).isEqualTo("{\"mem\":\"8G\"}");
    }

    @Test
    void withAHistoryItSaysWhatCheckSays() throws IOException {
        Path script = Files.writeString(
                home.resolve("align.sh"), "#!/bin/sh\n#SBATCH -J align -c 16 --mem=60G -t 1-0\nalign\n");
        Files.setLastModifiedTime(script, FileTime.from(Instant.parse("2025-01-01T00:00:00Z")));
        String history = IntStream.rangeClosed(1, 12)
                .mapToObj(day -> job(
                        "" + day,
                        day,
                        "COMPLETED",
                        "01:0" + day % 5 + ":00",
                        "1-00:00:00",
                        "cpu=16,mem=60G,node=1",
                        "03:00:00",
                        3000 + 20 * day + "M",
                        "",
                        "sbatch " + script))
                .collect(Collectors.joining());
        Result checked = run(history, "check", script.toString(), "--format", "json");
        JsonNode findings =
                InProcess.json(new Result(0, checked.out(), checked.err())).get("findings");
        JsonNode review = review(history, "1");
        assertThat(findings.findValuesAsText("rule")).contains("mem-over", "time-over", "cpu-idle");
        for (String field : List.of("rule", "severity", "message", "suggest")) {
            assertThat(review.get("findings").findValues(field)).isEqualTo(findings.findValues(field));
        }
        assertThat(review.get("next_run").get("mem")).isEqualTo(findings.findValue("mem"));
    }

    @Test
    void aSmallRunAmongLargeOnesCutsNothing() throws IOException {
        String large = job("1", 1, "COMPLETED", "20:00:00", "1-00:00:00", "cpu=1,mem=60G,node=1", "19:00:00", "50G");
        assertThat(review(
                                large
                                        + job(
                                                "2",
                                                5,
                                                "COMPLETED",
                                                "01:00:00",
                                                "1-00:00:00",
                                                "cpu=1,mem=60G,node=1",
                                                "00:59:00",
                                                "1G"),
                                "2")
                        .get("next_run"))
                .isEmpty();
    }

    @Test
    void aRequeuedJobShowsTheTimeOfAllItsAttempts() throws IOException {
        String held = "cpu=1,mem=4G,node=1";
        String history = job("1", 1, "REQUEUED", "03:00:00", "1-00:00:00", held, "02:59:00", "3G")
                + job("1", 2, "COMPLETED", "00:20:00", "1-00:00:00", held, "00:19:00", "3G");
        assertThat(cautiously(history)).contains("last of 2 attempts, which took 3:20:00 in all");
    }

    @Test
    void noCutGoesBelowWhatTheAttemptsTookTogether() throws IOException {
        String held = "cpu=1,mem=40G,node=1";
        String history = job("1", 1, "REQUEUED", "03:00:00", "2-00:00:00", held, "02:59:00", "30G")
                + job("1", 2, "PREEMPTED", "03:00:00", "2-00:00:00", held, "02:59:00", "1G")
                + job("1", 3, "COMPLETED", "00:20:00", "2-00:00:00", held, "00:19:00", "1G");
        JsonNode review = review(history, "1");
        assertThat(review.at("/findings/0/message").asText()).endsWith("took 6:20:00");
        assertThat(Durations.parse(review.at("/next_run/time").asText()).orElseThrow())
                .isGreaterThan(Duration.ofMinutes(380));
        assertThat(review.get("next_run").has("mem")).isFalse();
        assertThat(run(history, "job", "1", "--scale", "2").ok())
                .contains("the peak of 30G times 2", "6:20:00 times 2");
    }

    @Test
    void memoryThatWasAskedForEachCpuIsAdvisedForEachCpu() throws IOException {
        String history = job(
                "1",
                1,
                "COMPLETED",
                "01:00:00",
                "01:30:00",
                "cpu=16,mem=48G,node=1",
                "00:59:00",
                "3G",
                "",
                "sbatch -c16 --mem-per-cpu=3G --wrap align");
        assertThat(review(history, "1").get("next_run").fieldNames())
                .toIterable()
                .containsExactly("mem-per-cpu");
    }

    @Test
    void scaleSizesTheFullRunAndStatesItsAssumption() throws IOException {
        String history = job("1", 1, "COMPLETED", "00:10:00", "01:00:00", "cpu=4,mem=8G,node=1", "00:39:00", "2G");
        assertThat(run(history, "job", "1", "--scale", "10").ok())
                .contains(
                        "Full run: --mem=26G --time=2:30:00",
                        "the peak of 2G times 10, plus 30%",
                        "assumes that memory and time grow linearly");
        assertThat(InProcess.json(run(history, "job", "1", "--scale", "1000", "--format", "json"))
                        .get("findings")
                        .findValuesAsText("rule"))
                .contains("request-unfit");
        assertThat(InProcess.offline(home)
                        .refusal(arguments(history.replace("COMPLETED", "OUT_OF_MEMORY"), "job", "1", "--scale", "10")))
                .contains("needs a test that completed");
    }

    @Test
    void anArrayShowsItsSpreadAndOutliers() throws IOException {
        String held = "cpu=1,mem=4G,node=1";
        String history = IntStream.range(0, 8)
                        .mapToObj(task -> job(
                                "7_" + task,
                                1,
                                "COMPLETED",
                                "00:1" + task + ":00",
                                "02:00:00",
                                held,
                                "00:09:00",
                                "500M"))
                        .collect(Collectors.joining())
                + job("7_8", 1, "COMPLETED", "01:00:00", "02:00:00", held, "00:55:00", "500M")
                + job("7_9", 1, "OUT_OF_MEMORY", "00:05:00", "02:00:00", held, "00:04:00", "4G");
        assertThat(run(history, "job", "7").ok())
                .contains(
                        "10 tasks: 9 COMPLETED, 1 OUT_OF_MEMORY",
                        "least 0:05:00, median 0:13:30, most 1:00:00",
                        "7_8: took 1:00:00, 4.4 times the median",
                        "7_9: the batch step was killed for memory",
                        "Next run: --array=9 --mem=8G\n");
        assertThat(run(history, "job", "7_9").ok()).contains("Next run: --array=9 --mem=8G\n");
        assertThat(run(history, "job").ok()).startsWith("Array 7 ");
        assertThat(run(history + job("6", 2, "COMPLETED", "00:10:00", "02:00:00", held, "00:09:00", "1G"), "job")
                        .ok())
                .startsWith("Job 6 ");
        assertThat(review(history, "7_3").get("elapsed_s").asInt()).isEqualTo(780);
    }

    @Test
    void aFailedJobNamesTheStepAndTheSignal() throws IOException {
        String history =
                "JobID|JobName|State|ExitCode\n1|x|FAILED|11:0\n1.batch|batch|FAILED|11:0\n1.0|mesh|COMPLETED|0:0\n1.1|solve|CANCELLED|0:11\n";
        assertThat(review(history, "1").get("ending").toString())
                .isEqualTo("{\"step\":\"1\",\"message\":\"step 1 (solve) was killed by signal 11 (SIGSEGV)\"}");
    }

    @Test
    void aJobWhoseOutputDirectoryIsMissingIsToldSo() throws IOException {
        String history = "JobID|JobName|State|ExitCode\n1|x|FAILED|0:53\n1.batch|batch|CANCELLED|0:53\n";
        assertThat(review(history, "1").get("ending").toString()).contains("could not open its output file");
    }

    @ParameterizedTest
    @CsvSource({
        "Priority,higher priority are ahead",
        "QOSMaxWallDurationPerJobLimit,limit on time for one job",
        "AssocGrpCpuLimit,account's limit on CPUs",
        "QOSMaxJobsPerUserLimit,limit on running jobs",
        "Novel,the reason Novel"
    })
    void aPendingJobSaysWhyAndWhatWouldOpenMoreNodes(String reason, String words) throws IOException {
        String history = "JobID|JobName|State|Timelimit|ReqTRES|Reason\n1|x|PENDING|01:00:00|cpu=48,mem=100G,node=1|"
                + reason + "\n";
        assertThat(run(history, "job", "1").ok())
                .contains(words, "4 nodes could take it", "--cpus-per-task=32 --mem=62G opens 20 more");
    }

    @Test
    void eachComponentOfAHeterogeneousJobIsReviewed() throws IOException {
        String history = job("5+0", 1, "COMPLETED", "01:00:00", "02:00:00", "cpu=1,mem=1G", "00:59:00", "900M")
                + job("5+1", 1, "COMPLETED", "01:00:00", "02:00:00", "cpu=8,mem=1G", "00:59:00", "900M");
        assertThat(run(history, "job", "5", "--format", "json").ok().lines())
                .satisfiesExactly(
                        first -> assertThat(first).contains("\"5+0\"", "well sized"),
                        second -> assertThat(second).contains("\"5+1\"", "idle"));
    }

    @Test
    void aNameStaysTextAndANarrowTerminalIsRespected() throws IOException {
        String history = job("1", 1, "COMPLETED", "01:00:00", "1-00:00:00", "cpu=16,mem=60G,node=1", "00:59:00", "3G")
                .replace("align", "\u001b]0;x\u0007");
        String text = new InProcess(InProcess.offline(home).environment(), home, "ana", 40)
                .run(arguments(history, "job", "1"))
                .ok();
        assertThat(text).contains("\\x1b]0;x\\x07").doesNotContain("\u001b");
        assertThat(text.lines()).allMatch(line -> line.length() <= 40);
    }

    @Test
    void jsonCarriesNoControlCharacterOfANameToATerminal() throws IOException {
        String history = "JobID|JobName|State\n1|a\u009b2Jb|COMPLETED\n";
        assertThat(run(history, "job", "1", "--format", "json").ok()).contains("\"name\":\"a\\u009B2Jb\"");
    }

    @Test
    void badInputGetsItsOwnMessage() throws IOException {
        InProcess sadvise = InProcess.offline(home);
        String history = job("1", 1, "COMPLETED", "01:00:00", "02:00:00", "cpu=1,mem=1G", "00:59:00", "900M");
        assertThat(sadvise.refusal(arguments(history, "job", "2"))).contains("there is no job 2 among the 1 job in");
        assertThat(sadvise.refusal(arguments("", "job", "1"))).contains("is empty");
        assertThat(sadvise.refusal(arguments(history, "job", "1", "--user", "ben")))
                .contains("is not a job of ben");
        assertThat(sadvise.refusal("job", "1;id")).contains("is not a job id");
        assertThat(sadvise.refusal("job", "1", "--scale", "NaN")).contains("from 1 to 1000000");
        assertThat(sadvise.refusal("job", "1")).contains("not configured", "--history FILE");
    }

    @Test
    void aWorkflowsJobGetsItsEnginesSettings() throws IOException {
        String killed = job("7", 1, "OUT_OF_MEMORY", "00:05:00", "00:10:00", "cpu=1,mem=4G,node=1", "00:04:00", "4G");
        assertThat(run(killed.replace("|align|", "|snakejob.align.3.sh|"), "job", "7")
                        .ok())
                .contains("In Snakemake, give rule align these: mem_mb=8192.");
        assertThat(run(killed, "job", "7").ok()).doesNotContain("Snakemake");
    }
}

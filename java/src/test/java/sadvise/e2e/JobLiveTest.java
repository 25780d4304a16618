package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.job.Memory;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** {@code sadvise job} on real jobs, which all run at once. */
class JobLiveTest {
    private static final String SPIN = "while [ $SECONDS -lt %d ]; do :; done";
    /** Holds a number of megabytes for a number of seconds. */
    private static final String HOLD = "#!/usr/bin/perl\nmy $held = 'x'; $held x= $ARGV[0] << 20; sleep $ARGV[1];\n";

    private static Login login;
    private static InProcess sadvise;
    private static String busy;
    private static String oneCore;
    private static String oneNode;
    private static String killed;
    private static String timedOut;
    private static String inTurn;
    private static String atOnce;

    @BeforeAll
    static void submit() {
        // Jobs here share the machine with each other and with the tests, so "busy" means a tenth of a core.
        login = PrivateSlurm.shared().login().set("SADVISE_THRESHOLDS_CPU_IDLE", "0.1");
        sadvise = new InProcess(login.environment(), login.home(), System.getProperty("user.name"), 200);
        assertThat(login.write("hold", HOLD).toFile().setExecutable(true)).isTrue();
        timedOut = sbatch("timed-out", "-t 1 --mem=100M", "srun sleep 300");
        busy = sbatch("busy", "--mem=1G", SPIN.formatted(8));
        oneCore = sbatch("one-core", "--array=1-3%1 -c 16 --mem-per-cpu=100M", SPIN.formatted(8));
        oneNode = sbatch("one-node", "-N 2 --mem=100M", SPIN.formatted(3) + "; until [ -e seen ]; do sleep 0.2; done");
        killed = sbatch("killed", "--mem=100M", "srun true; srun ./hold 300 60");
        inTurn = sbatch("in-turn", "-n 2 --mem=1G", "srun -n 2 ./hold 60 4; srun -n 1 ./hold 150 4");
        atOnce = sbatch(
                "at-once",
                "-n 3 --mem=1G",
                "srun -n 2 --exact --mem=400M ./hold 60 8 & srun -n 1 --exact --mem=400M ./hold 150 8; wait");
        // A limit is at least a minute, but a running job's end can be brought forward.
        Shell.await(
                "the step runs",
                () -> login.run("sacct -nP -o JobID -j " + timedOut).ok().contains(".0"));
        login.run("scontrol update job " + timedOut + " EndTime=now+6").ok();
    }

    @AfterAll
    static void logOut() {
        login.run("scancel " + oneNode + " " + timedOut);
        login.close();
    }

    private static String sbatch(String name, String options, String body) {
        Path script = login.write("job-" + name + ".sh", "#!/bin/bash\n#SBATCH " + options + "\n" + body + "\n");
        return login.run("sbatch --parsable " + script).ok();
    }

    private static JsonNode review(String id) {
        return InProcess.json(sadvise.run("job", id, "--format", "json"));
    }

    private static JsonNode afterItsEnd(String id) {
        login.awaitEnd(id);
        return review(id);
    }

    /** A column of sacct's, for the job's row and then each step's. */
    private static List<String> sacct(String id, String field) {
        return login.run("sacct -nP --noconvert -o " + field + " -j " + id)
                .out()
                .lines()
                .toList();
    }

    private static double mebibytes(String id, int row) {
        return SlurmValues.size(new TresList(sacct(id, "TRESUsageInTot").get(row)).get("mem"))
                        .bytes()
                / (double) (1 << 20);
    }

    @Test
    void aBusyJobIsCpuBoundAndItsFiguresAreSaccts() {
        JsonNode review = afterItsEnd(busy);
        String[] cpu = sacct(busy, "TotalCPU").get(0).split(":", -1);
        int elapsed = Integer.parseInt(sacct(busy, "ElapsedRaw").get(0));
        assertThat(review.get("verdict").asText()).isEqualTo("CPU-bound");
        assertThat(review.get("elapsed_s").asInt()).isEqualTo(elapsed);
        assertThat(review.get("cpu_efficiency").asDouble())
                .isCloseTo(Math.min(1, Double.parseDouble(cpu[1]) / elapsed), within(0.001));
        assertThat(login.run("sadvise job " + busy).ok()).contains("CPU-bound", "Next run: no change");
    }

    @Test
    void oneCoreOfSeveralIsIdleAndTheNextRunIsOneThatSbatchTakes() {
        JsonNode review = afterItsEnd(oneCore);
        assertThat(review.get("verdict").asText()).isEqualTo("idle");
        assertThat(review.get("verdict_reason").asText()).contains("one core of 16");
        assertThat(review.at("/next_run/cpus-per-task").asInt()).isEqualTo(1);
        String options = review.get("next_run").properties().stream()
                .map(option -> "--" + option.getKey() + "=" + option.getValue().asText())
                .collect(Collectors.joining(" "));
        assertThat(options).contains("--mem-per-cpu=");
        login.run("sbatch --test-only " + options + " job-one-core.sh").ok();
    }

    @Test
    void oneNodeOfTwoShowsWhileItRunsAndAfterwards() {
        Shell.await(
                "it has run a while",
                () -> sacct(oneNode, "ElapsedRaw").stream().limit(1).anyMatch(time -> Integer.parseInt(time) >= 6));
        JsonNode running = review(oneNode);
        assertThat(running.get("state").asText()).isEqualTo("RUNNING");
        assertThat(running.get("verdict_reason").asText()).contains("one node of 2");
        assertThat(running.at("/live/nodes/0/mem_used_mb").asInt()).isPositive();
        assertThat(running.at("/live/nodes/1").toString())
                .isEqualTo("{\"node\":\"n2\",\"busy_cpus\":0.0,\"mem_used_mb\":0,\"steps\":[]}");
        assertThat(sadvise.run("job", oneNode).ok()).containsPattern("n2 .* nothing is running");

        login.write("seen", "");
        JsonNode ended = afterItsEnd(oneNode);
        assertThat(ended.get("verdict").asText()).isEqualTo("idle");
        assertThat(ended.get("verdict_reason").asText()).contains("one node of 2");
        assertThat(ended.get("next_run").has("nodes"))
                .as("a cut of nodes on one run")
                .isFalse();
    }

    @Test
    void aMemoryKillNamesItsStepAndDoublesTheMemory() {
        JsonNode review = afterItsEnd(killed);
        assertThat(review.get("state").asText()).isEqualTo("OUT_OF_MEMORY");
        assertThat(review.get("verdict").asText()).isEqualTo("memory-bound");
        assertThat(review.at("/ending/message").asText()).startsWith("step 1 (hold) was killed for memory");
        assertThat(review.get("findings").findValuesAsText("rule")).contains("mem-oom");
        assertThat(Memory.parseOption(review.at("/next_run/mem").asText()).orElseThrow())
                .isGreaterThanOrEqualTo(Memory.ofMib(200));
    }

    @Test
    void aTimeoutNamesItsStep() {
        JsonNode review = afterItsEnd(timedOut);
        assertThat(review.get("state").asText()).isEqualTo("TIMEOUT");
        assertThat(review.at("/ending/message").asText()).startsWith("step 0 (sleep) was killed at the time limit");
        assertThat(review.get("verdict").asText()).isEqualTo("idle");
    }

    @Test
    void stepsInTurnCountOnceAndStepsAtOnceAddUp() {
        assertThat(afterItsEnd(inTurn).get("mem_used_mb").asDouble())
                .isGreaterThan(120)
                .isCloseTo(mebibytes(inTurn, 1) + Math.max(mebibytes(inTurn, 2), mebibytes(inTurn, 3)), within(1.0));
        assertThat(afterItsEnd(atOnce).get("mem_used_mb").asDouble())
                .isGreaterThan(270)
                .isCloseTo(mebibytes(atOnce, 1) + mebibytes(atOnce, 2) + mebibytes(atOnce, 3), within(1.0));
    }

    @Test
    void aPendingJobSaysWhyAndWhatWouldOpenMoreNodes() {
        String held = sbatch("held", "--hold --mem=128G --array=1-5", "true");
        Result result = sadvise.run("job", held);
        login.run("scancel " + held).ok();
        assertThat(result.ok())
                .contains(
                        "PENDING",
                        "5 tasks",
                        "release it with: scontrol release " + held,
                        "1 node could take it",
                        "--mem=123G opens 8 more",
                        "--mem=61G opens 10 more");
    }

    @Test
    void anUnknownJobAndAPrivateOneGetTheirOwnMessages() {
        assertThat(sadvise.refusal("job", busy + "+1")).contains("there is no job");
        assertThat(sadvise.refusal("job", "9999999")).contains("there is no job 9999999 on this cluster");

        // Slurm hides nothing from the account that runs it, so these wrappers hide the job as it would from another.
        String scontrol = login.run("command -v scontrol").ok();
        login.write("private/sacct", "#!/bin/sh\n");
        login.write(
                "private/scontrol",
                "#!/bin/sh\n[ \"$3\" = job ] && exec " + scontrol + " show job 9999999\n" + scontrol
                        + " \"$@\" | sed 's/^PrivateData .*/&,jobs/'\n");
        login.run("chmod +x private/*").ok();
        Map<String, String> environment = new HashMap<>(login.environment());
        environment.put("PATH", login.home() + "/private:" + environment.get("PATH"));
        InProcess guest = new InProcess(environment, login.home(), "guest", 200);
        assertThat(guest.refusal("job", busy)).contains("is not one of yours", "PrivateData=jobs");
        assertThat(guest.refusal("job", "9999999")).contains("there is no job 9999999");
    }
}

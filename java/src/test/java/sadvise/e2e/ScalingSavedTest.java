package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.lab.InProcess;

/** {@code sadvise scaling} without Slurm. */
class ScalingSavedTest {
    private static final String HISTORY = """
            JobID|JobName|State|Elapsed|AllocCPUS|TotalCPU
            1|solve|COMPLETED|08:00:00|1|07:59:00
            2|solve|COMPLETED|04:00:00|2|07:59:00
            3|solve|COMPLETED|02:30:00|4|08:30:00
            4|solve|COMPLETED|02:20:00|8|09:00:00
            5|solve|TIMEOUT|00:10:00|16|01:00:00
            6|other|COMPLETED|00:01:00|32|00:01:00
            """;

    @TempDir
    Path home;

    private String write(String name, String text) throws IOException {
        return Files.writeString(home.resolve(name), text).toString();
    }

    private String plan(String directives, String counts) throws IOException {
        return InProcess.offline(home)
                .run(
                        "scaling",
                        write("solve.sh", "#!/bin/sh\n#SBATCH " + directives + "\nsolve\n"),
                        "--run",
                        counts,
                        "--dry-run",
                        "--cluster",
                        write(
                                "nodes.txt",
                                "NODELIST PARTITION CPUS MEMORY TIMELIMIT\na[1-20] main* 32 64000 6:00:00\n"))
                .ok();
    }

    @Test
    void reportsSpeedUpEfficiencyCostAndTheKnee() throws IOException {
        String script = write("solve.sh", "#!/bin/sh\n#SBATCH -J solve -c 8 --mem-per-cpu=1G\nsolve\n");
        String text = InProcess.offline(home)
                .run("scaling", script, "--history", write("jobs.txt", HISTORY))
                .ok();
        assertThat(text)
                .containsPattern("4 +2:30:00 +3.20 +80% +10.0 +3.4 +1\n")
                .containsPattern("4 \\|#+\\.+ 3.20x  knee")
                .contains(
                        "The knee is at 4 CPUs",
                        "Ask for: --cpus-per-task=4 --mem-per-cpu=2G",
                        "Left out as TIMEOUT: 5 on 16 CPUs");
    }

    @Test
    void aJobsNameWillDoAndJobsCanBePicked() throws IOException {
        JsonNode report = InProcess.json(InProcess.offline(home)
                .run("scaling", "solve", "--jobs", "1,2", "--format", "json", "--history", write("jobs.txt", HISTORY)));
        assertThat(report.get("knee").isNull()).isTrue();
        assertThat(report.at("/points/1").toString())
                .isEqualTo(
                        "{\"cpus\":2,\"runs\":1,\"elapsed_s\":14400,\"speedup\":2.0,\"efficiency\":1.0,\"cpu_hours\":8.0,\"busy_cpus\":1.9958}");
    }

    @ParameterizedTest
    @CsvSource({
        "00:11:00, 4, than the CPUs can explain",
        "03:00:00, 4, over twice as long",
        "00:30:00, 2, differ by more than half"
    })
    void concludesNothingFromRunsThatDidDifferentWorkUnlessTheyArePicked(String elapsed, int cpus, String sign)
            throws IOException {
        String jobs = write(
                "jobs.txt",
                "JobID|JobName|State|Elapsed|AllocCPUS\n1|solve|COMPLETED|01:00:00|2\n2|solve|COMPLETED|" + elapsed
                        + "|" + cpus + "\n3|solve|COMPLETED|00:50:00|8\n");
        InProcess sadvise = InProcess.offline(home);

        assertThat(sadvise.run("scaling", "solve", "--history", jobs).ok())
                .contains("No conclusion", sign)
                .doesNotContain("knee");
        assertThat(sadvise.run("scaling", "solve", "--history", jobs, "--jobs", "1,2,3")
                        .ok())
                .contains("knee", sign);
    }

    @Test
    void saysWhenNoRunUsedASecondCore() throws IOException {
        String history =
                "JobID|JobName|State|Elapsed|AllocCPUS|TotalCPU\n1|solve|COMPLETED|01:00:00|1|00:59:00\n2|solve|COMPLETED|01:00:00|4|00:59:00\n";
        assertThat(InProcess.offline(home)
                        .run("scaling", "solve", "--history", write("jobs.txt", history))
                        .ok())
                .contains("The knee is at 1 CPU", "$SLURM_CPUS_PER_TASK");
    }

    @Test
    void aTrialOnFewerCpusKeepsItsMemoryAndGetsMoreTime() throws IOException {
        assertThat(plan("-c 8 --mem-per-cpu=1G -t 60", "1,4,16"))
                .contains(
                        "1 CPU for up to 6:00:00: --cpus-per-task=1 --mem-per-cpu=8G --time=6:00:00",
                        "4 CPUs for up to 2:00:00: --cpus-per-task=4 --mem-per-cpu=2G --time=2:00:00",
                        "16 CPUs for up to 1:00:00: --cpus-per-task=16\n",
                        "at most 30.0 CPU hours");
    }

    @Test
    void aJobOfManyTasksGetsMoreTasksOnNodesAsFull() throws IOException {
        assertThat(plan("-N 2 --ntasks-per-node=8 -c 2 --mem=1G -t 60", "8,64"))
                .contains("--ntasks=4 --nodes=1 --ntasks-per-node=4", "--ntasks=32 --nodes=4 --ntasks-per-node=8");
    }

    @Test
    void badInputGetsItsOwnMessage() throws IOException {
        InProcess sadvise = InProcess.offline(home);
        String jobs = write("jobs.txt", HISTORY);
        String nodes = write("nodes.txt", "NODELIST MEMORY\na1 64000\n");
        assertThat(sadvise.refusal("scaling", "mesh.sh", "--history", jobs)).contains("no run of mesh.sh", "--run");
        assertThat(sadvise.refusal("scaling", "solve", "--history", write("none.txt", "JobID|State\n")))
                .contains("is empty");
        assertThat(sadvise.refusal("scaling", "solve", "--history", jobs, "--jobs", "1,99"))
                .contains("there is no job 99");
        assertThat(sadvise.refusal("scaling", "solve", "--history", jobs, "--run", "1,2"))
                .contains("cannot go with --history");
        assertThat(sadvise.refusal("scaling", "solve", "--run", "1,two")).contains("\"two\" is not one");
        assertThat(sadvise.refusal("scaling", "solve", "--run", "1,".repeat(32) + "1"))
                .contains("at most 32");
        assertThat(sadvise.refusal("scaling", home + "/none.sh", "--run", "1,2"))
                .contains("none.sh");
        assertThat(sadvise.refusal(
                        "scaling",
                        write("array.sh", "#!/bin/sh\n#SBATCH -a 1-9\nsolve\n"),
                        "--run",
                        "1,2",
                        "--cluster",
                        nodes))
                .contains("--array=INDEX");
        assertThat(sadvise.refusal(
                        "scaling",
                        write("hybrid.sh", "#!/bin/sh\n#SBATCH -n 2 -c 4\nsolve\n"),
                        "--run",
                        "6",
                        "--cluster",
                        nodes))
                .contains("multiples of 4");
    }
}

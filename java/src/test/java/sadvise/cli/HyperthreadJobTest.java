package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.lab.InProcess;

class HyperthreadJobTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "2, 2, 00:58:00, '', false",
        "2, 16, 07:45:00, sbatch -c 8 --hint=nomultithread --wrap=fit, false",
        "1, 2, 00:58:00, '', true",
        "2, 2, 00:10:00, '', true",
        "2, 16, 07:00:00, sbatch -c 16 --wrap=fit, true"
    })
    void threadsThatCameWithItsCoresDoNotMakeAJobIdle(int threads, int cpus, String cpuTime, String line, boolean idle)
            throws IOException {
        Path cluster = Files.writeString(
                home.resolve("cluster.txt"),
                "SelectTypeParameters = CR_CORE_MEMORY\nNodeName=a CPUTot=48 ThreadsPerCore=" + threads
                        + " RealMemory=90000 State=IDLE\n");
        Path history = Files.writeString(home.resolve("history.txt"), """
                JobID|User|JobName|State|Elapsed|Timelimit|NNodes|AllocCPUS|ReqMem|TotalCPU|SubmitLine
                7|ana|fit|COMPLETED|01:00:00|02:00:00|1|%d|2G|%s|%s
                """.formatted(cpus, cpuTime, line));
        String verdict = InProcess.json(InProcess.offline(home)
                        .run(
                                "job",
                                "7",
                                "--history",
                                history.toString(),
                                "--cluster",
                                cluster.toString(),
                                "--format",
                                "json"))
                .get("verdict")
                .asText();
        assertThat(verdict).isEqualTo(idle ? "idle" : "CPU-bound");
    }
}

package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import sadvise.lab.Alone;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;

/** {@code sadvise scaling --run} on the real Slurm. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Alone
class ScalingLiveTest {
    private static Login login;
    private static CompletableFuture<Result> twoLanes;

    /** The work is waiting, in at most two lanes, so that its knee does not move when the machine is busy. */
    @BeforeAll
    static void startTheLongTest() {
        login = PrivateSlurm.shared().login();
        login.write(
                "two-lanes.sh",
                "#!/bin/bash\n#SBATCH --mem=100M -t 5\nprintf '%s\\n' $1 $1 | xargs -n 1 -P $SLURM_CPUS_PER_TASK sleep\n");
        twoLanes = CompletableFuture.supplyAsync(
                () -> login.run("sadvise scaling two-lanes.sh --run 1,2,8 --format json -- 5"));
    }

    @AfterAll
    static void logOut() {
        login.close();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void runsTheTrialsInTurnAndFindsTheKnee() {
        Result result = twoLanes.join();
        JsonNode report = InProcess.json(result);
        assertThat(report.get("points").findValuesAsText("cpus")).containsExactly("1", "2", "8");
        assertThat(report.get("knee").asInt()).isEqualTo(2);
        assertThat(result.err())
                .containsSubsequence(
                        "at most 0.92 CPU hours",
                        "submitted",
                        "trial 1 of 3",
                        "is running",
                        "trial 3 of 3",
                        "COMPLETED");
        assertThat(login.run("SLURM_TIME_FORMAT=%s sacct -nPX -S now-1hour -o Start,End --name two-lanes.sh")
                        .ok()
                        .split("\\D"))
                .hasSize(6)
                .isSorted();
    }

    @Test
    void anInterruptedTestGoesOnAndIsReportedLater() {
        login.write(
                "interrupted.sh",
                "#!/bin/bash\n#SBATCH --mem=100M -t 5\nuntil [ -e go ]; do sleep 0.2; done; sleep 2\n");
        login.run(
                "env --default-signal=INT sadvise scaling interrupted.sh --run 1,2 2>said & until grep -qs scancel said || ! kill -0 $!; do sleep 0.1; done; kill -INT $!; wait $!");
        String later = login.run("grep -o 'sadvise scaling .*' said").ok();
        assertThat(login.run("squeue -h --name interrupted.sh").ok().lines()).hasSize(2);

        login.write("go", "");
        login.awaitEnd(later.substring(later.lastIndexOf(',') + 1));
        assertThat(InProcess.json(login.run(later + " --format json")).get("points"))
                .hasSize(2);
        assertThat(InProcess.json(login.run("sadvise scaling interrupted.sh --format json"))
                        .get("points"))
                .hasSize(2);
    }

    @Test
    void nothingIsSubmittedWhenATrialIsRefusedOrTheUserSaysNo() {
        login.write("refused.sh", "#!/bin/bash\n#SBATCH --mem=100M -t 5\ntrue\n");
        Result refused = login.run("sadvise scaling refused.sh --run 1,4096");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("the trial on 4096 CPUs cannot be submitted");
        assertThat(login.run("echo n | script -qec 'sadvise scaling refused.sh --run 1,2' /dev/null")
                        .ok())
                .contains("CPU hours", "Submit them?", "nothing was submitted");
        assertThat(login.run("squeue -h -t all --name refused.sh").ok()).isEmpty();
    }
}

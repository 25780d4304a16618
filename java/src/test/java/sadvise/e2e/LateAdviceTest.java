package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;

/** Advice that misses a submission's deadline reaches the inbox and the counters, and the job goes in as it is. */
class LateAdviceTest {
    private static final String SCRIPT = "#!/bin/sh\n#SBATCH --mem=128G\nsort \"$1\"\n";

    @Test
    void whenTheClusterIsDescribedTooLate() {
        try (Login shell = PrivateSlurm.shared().login().withPlugin()) {
            shell.intercept("scontrol", "until [ -e " + shell.home() + "/go ]; do sleep 0.1; done\nexec $real \"$@\"");
            shell.write("big.sh", SCRIPT);
            assertThat(shell.runOnTerminal("sbatch --hold big.sh").ok()).matches("Submitted batch job \\d+");
            shell.write("go", "");
            assertInInbox(shell, "big.sh");
            Shell.awaitText(
                    "sadvise_advised_total 1",
                    () -> shell.run("sadvise status --format prometheus").out());
            assertThat(shell.run("sadvise status --format prometheus").out())
                    .containsPattern("sadvise_missed_deadlines_total [1-9]");
        }
    }

    @Test
    void whenTheHostGetsNoCpuUntilTheShimHasGivenUpAndWhileItIsThenSkipped() {
        try (Login shell = PrivateSlurm.shared().login().withPlugin()) {
            shell.write("first.sh", SCRIPT);
            shell.write("second.sh", SCRIPT + "true\n");
            shell.write("in.txt", "text\n");
            shell.run("sbatch --test-only --wrap=true").ok();
            long host = shell.hosts().get(0).pid();
            shell.run("kill -STOP " + host).ok();
            for (String script : List.of("first.sh", "second.sh")) {
                assertThat(shell.runOnTerminal("sbatch --hold " + script + " in.txt")
                                .ok())
                        .matches("Submitted batch job \\d+");
            }
            shell.run("kill -CONT " + host).ok();
            assertInInbox(shell, "first.sh");
            assertInInbox(shell, "second.sh");
        }
    }

    private static void assertInInbox(Login shell, String script) {
        assertThat(Shell.awaitText(
                        "sadvise: " + script,
                        () -> shell.run("sadvise inbox --all").ok()))
                .contains("--mem=123G")
                .doesNotContain("similar submissions");
    }
}

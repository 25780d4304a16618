package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;

/** Jobs that cannot run for want of something that the script only names. */
class MissingResourceTest {
    @Test
    void checkWarnsOfAMissingDirectoryExactlyWhereTheJobFails() {
        try (Login login = PrivateSlurm.shared().login()) {
            String script = login.write("logged.sh", "#!/bin/sh\n#SBATCH --mem=100M -o logs/%j.out\ntrue\n")
                    .toString();
            boolean warns = InProcess.as(login).run("check", script).out().contains("output-directory");
            assertThat(login.awaitEnd(login.run("sbatch --parsable logged.sh").ok()))
                    .isEqualTo(warns ? "FAILED" : "COMPLETED");

            login.run("mkdir -p logs").ok();
            assertThat(InProcess.as(login).run("check", script).out()).doesNotContain("output-directory");
        }
    }

    @Test
    void checkReportsWhatSbatchRefusesForLackOfAGenericResource() {
        try (Login login = PrivateSlurm.shared().login()) {
            for (String gres : new String[] {"gpu:4", "scratch:1"}) {
                String script = login.write("gres.sh", "#!/bin/sh\n#SBATCH --gres=" + gres + "\ntrue\n")
                        .toString();
                assertThat(login.run("sbatch --test-only gres.sh").status()).isNotZero();
                assertThat(InProcess.as(login).run("check", script).out()).contains("request-unfit", "no node");
            }
        }
    }
}

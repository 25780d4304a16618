package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;

/** Real jobs whose input is a directory, or whose memory runs out. */
@Alone
class GrowingInputsLiveTest {
    private static Login login() {
        Login shell = PrivateSlurm.shared().login().withPlugin();
        shell.submitUntil("sbatch --test-only --mem=128G --wrap=true", "nodes");
        return shell;
    }

    @Test
    void aDirectoryThatHasGrownGetsNoCutAndAWarningFromTheHookAndFromCheck() {
        try (Login shell = login()) {
            shell.write("load.sh", """
                    #!/bin/sh
                    #SBATCH --mem=4G --time=5
                    cd $SLURM_SUBMIT_DIR
                    perl -e '$bytes += -s for glob "$ARGV[0]/*/*"; $held = "x"; $held x= 10 * $bytes; sleep 6' "$1"
                    """);
            shell.run(
                            "mkdir -p {small,large,many}/a; truncate -s 5M small/a/{1,2} large/a/{1..16}; touch many/a/{1..2001}")
                    .ok();
            shell.run("for i in 1 2 3; do sbatch --parsable load.sh small; done")
                    .ok()
                    .lines()
                    .forEach(shell::awaitEnd);

            shell.submitUntil("sbatch --test-only load.sh small", "3 runs of it");
            for (String input : List.of("large", "many")) {
                assertThat(shell.runOnTerminal("sbatch --test-only load.sh " + input)
                                .out())
                        .doesNotContain("--mem=");
                assertThat(shell.run("sadvise check load.sh -- " + input).out()).contains("nothing to advise");
            }
            String grown = "its input has grown from 10M to 80M";
            shell.submitUntil("sbatch --test-only --mem=450M load.sh large", grown);
            assertThat(shell.run("sadvise check load.sh -- --mem=450M large").out())
                    .contains(grown);
        }
    }

    @Test
    void newValuesAndAnEditedProgramGetNoCutAndCheckSaysWhy() {
        try (Login shell = login()) {
            shell.write("hold.pl", "$held = 'x'; $held x= 100 * 2**20; sleep 6");
            shell.write("fit.sh", "#!/bin/sh\n#SBATCH --mem=4G --time=5\nperl hold.pl \"$1\"\n");
            shell.run("for i in 1 2 3; do sbatch --parsable fit.sh test; done")
                    .ok()
                    .lines()
                    .forEach(shell::awaitEnd);
            shell.submitUntil("sbatch --test-only fit.sh test", "3 runs of it");

            assertThat(shell.runOnTerminal("sbatch --test-only fit.sh full").out())
                    .doesNotContain("--mem=");
            assertThat(shell.run("sadvise check --why fit.sh -- full").out()).contains("its arguments have values");
            assertThat(shell.runOnTerminal("touch hold.pl; sbatch --test-only fit.sh test")
                            .out())
                    .doesNotContain("--mem=");
            assertThat(shell.run("sadvise check --why fit.sh -- test").out())
                    .contains("a program or a file of settings");
        }
    }

    @Test
    void aSecondKillShowsWithinOneLoop() {
        try (Login shell = login()) {
            shell.writeHog("hog.sh", "--mem=50M --time=5", 200, 30);
            for (int kills = 0; kills < 2; kills++) {
                String killed = shell.run("sbatch --parsable hog.sh").ok();
                shell.awaitEnd(killed);
                String warning = "job " + killed + " was killed for memory";
                shell.submitUntil("sbatch --test-only hog.sh", warning);
                assertThat(shell.runOnTerminal("sbatch --hold hog.sh").ok()).contains(warning);
                assertThat(shell.runOnTerminal("sbatch --hold hog.sh").ok()).doesNotContain(warning);
                shell.run("scancel --state=PENDING --name=hog.sh").ok();
            }
        }
    }
}

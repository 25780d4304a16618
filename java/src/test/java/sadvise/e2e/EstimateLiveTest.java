package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import sadvise.job.Memory;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;

/** Estimates from real jobs on a real Slurm. */
class EstimateLiveTest {
    private static final Pattern MEMORY = Pattern.compile("--mem=(\\w+)");

    /** A host that is cold, or has yet to read the latest runs, stays silent on a busy machine. So this asks until it speaks. */
    private static Memory advised(Login shell, String command, String evidence) {
        Matcher option = MEMORY.matcher("");
        Shell.await(command + " is advised on " + evidence, () -> {
            String said = shell.runOnTerminal(command).ok();
            shell.run("scancel " + Login.jobId(said)).ok();
            return said.contains(evidence) && option.reset(said).find();
        });
        return Memory.parseOption(option.group(1)).orElseThrow();
    }

    @Test
    void fiveBriefRunsSubmittedTogetherEarnACutAtEveryCaution() {
        try (Login shell = PrivateSlurm.shared().login()) {
            shell.writeHog("brief.sh", "--mem=2G", 150, 12);
            shell.run("for i in 1 2 3 4 5; do sbatch --parsable brief.sh; done")
                    .ok()
                    .lines()
                    .forEach(shell::awaitEnd);
            shell.withPlugin().set("SADVISE_REPEAT", "always");
            for (String caution : List.of("normal", "highest")) {
                assertThat(advised(shell, "SADVISE_CAUTION=" + caution + " sbatch --hold brief.sh", "last 5 runs"))
                        .isBetween(Memory.ofMib(200), Memory.ofGib(1));
            }
            assertThat(shell.run(" sadvise replay --since 1d").ok()).contains("of 1 user", "GB-hours");
        }
    }

    @Test
    void memoryThatFollowsAnInputFileIsAdvisedByItsSize() {
        try (Login shell = PrivateSlurm.shared().login().withPlugin().set("SADVISE_REPEAT", "always")) {
            // One batch is little evidence, and other tests give this user a record of using what is asked.
            shell.set("SADVISE_CAUTION", "low");
            shell.write("load.sh", """
                    #!/bin/sh
                    #SBATCH --mem=3G --time=5
                    perl -e '$held = "x"; $held x= 10 * -s $ARGV[0]; sleep 6' "$1"
                    """);
            shell.run(
                            "truncate -s 5M a.dat; truncate -s 20M b.dat; truncate -s 50M c.dat; truncate -s 6M small.dat; truncate -s 60M large.dat")
                    .ok();
            advised(shell, "sbatch --hold --mem=128G --wrap=true", "nodes");
            shell.runOnTerminal("for f in a b c a b c; do sbatch --parsable load.sh $f.dat 2>/dev/null; done")
                    .ok()
                    .lines()
                    .forEach(shell::awaitEnd);
            Memory small = advised(shell, "sbatch --hold load.sh small.dat", "at this size of input");
            Memory large = advised(shell, "sbatch --hold load.sh large.dat", "at this size of input");
            assertThat(small.times(1.5)).isLessThan(large);
            List<String> jobs = List.of(
                    shell.run("sbatch --parsable --mem=" + small.option() + " load.sh small.dat")
                            .ok(),
                    shell.run("sbatch --parsable --mem=" + large.option() + " load.sh large.dat")
                            .ok());
            assertThat(jobs).extracting(shell::awaitEnd).containsOnly("COMPLETED");
        }
    }
}

package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;

/** The script rules through the built plugin and command, on the real sbatch. */
@Alone
class ScriptRulesOnSlurmTest {
    private static final String SITE = "[script]\nslow_file_systems = [\"/slow\"]\nscratch = \"/scratch\"\n";

    /** A rule, a script that breaks it, and words of its message. */
    private record Case(String rule, String script, String says) {}

    private static final List<Case> ACCEPTED = List.of(
            new Case("no-launcher", "#!/bin/bash\n#SBATCH -N 2\n./solve\n", "line 3: 2 nodes asked"),
            new Case(
                    "threads-may-span",
                    "#!/bin/bash\n#SBATCH -n 8\nbwa mem -t 8 ref.fa\n",
                    "line 3: 8 tasks may be spread"),
            new Case(
                    "threads-over",
                    "#!/bin/bash\n#SBATCH -c 2\nbwa mem -t 8 ref.fa\n",
                    "line 3: bwa -t starts 8 threads on 2 CPUs"),
            new Case(
                    "threads-under",
                    "#!/bin/bash\n#SBATCH -c 16\nbwa mem -t 2 ref.fa\n",
                    "line 3: 16 CPUs asked, but bwa -t is 2"),
            new Case("heap-over-mem", "#!/bin/bash\n#SBATCH --mem=10G\njava -Xmx10g -jar a.jar\n", "write -Xmx8g"),
            new Case(
                    "directive-ignored",
                    "#!/bin/bash\nset -e\n#SBATCH --mem=3G\n./solve\n",
                    "line 3: sbatch ignores --mem"),
            new Case(
                    "directive-invalid",
                    "#!/bin/bash\n#SBATCH -o $SLURM_JOB_ID.log\n./solve\n",
                    "line 2: sbatch does not expand"),
            new Case("unit-suspect", "#!/bin/bash\n#SBATCH --mem=8\n./solve\n", "--mem=8G"),
            new Case(
                    "foreign-directive",
                    "#!/bin/bash\n#SBATCH -c 1\n#BSUB -W 2:00\ncd $LS_SUBCWD\n",
                    "line 3: sbatch reads LSF's -W 2:00"));
    private static final List<Case> REFUSED = List.of(
            new Case("directive-invalid", "#SBATCH --mem=1.5G\r\n#SBATCH \u2013time=2h\r\n./solve\r\n", "CRLF"),
            new Case(
                    "foreign-directive",
                    "#!/bin/bash\n#SBATCH -n 1\n#BSUB -R span[hosts=1]\n./solve\n",
                    "refuses this one"));

    @Test
    void eachRuleThatTheHookCanSeeFiresOnARealSbatch() {
        try (Login login = PrivateSlurm.shared().login().withPlugin()) {
            login.write("site.toml", SITE);
            login.write("config/sadvise/config.toml", "repeat = \"always\"\n");
            List<Case> cases = new ArrayList<>(ACCEPTED);
            cases.add(new Case(
                    "io-on-home", "#!/bin/bash\nbwa mem ref.fa > /slow/a.sam\n", "line 2: heavy output goes to /slow"));
            for (Case broken : cases) {
                login.write(broken.rule() + ".sh", broken.script());
                assertThat(advised(login, broken.rule() + ".sh")).contains(broken.says(), "Submitted batch job");
            }
        }
    }

    /** On a busy machine the hook may reach its deadline and say nothing, so this submits until it speaks. */
    private static String advised(Login login, String script) {
        AtomicReference<String> said = new AtomicReference<>();
        Shell.await(
                "the hook advises on " + script,
                () -> said.updateAndGet(unused -> submit(login, script)).contains("sadvise:"));
        return said.get();
    }

    private static String submit(Login login, String script) {
        String said = login.runOnTerminal("sbatch --hold " + script).ok();
        login.run("scancel " + said.substring(said.lastIndexOf(' ') + 1)).ok();
        return said;
    }

    @Test
    void eachRepairHoldsAndSbatchAcceptsTheResult() {
        try (Login login = PrivateSlurm.shared().login()) {
            List<Case> cases =
                    Stream.concat(ACCEPTED.stream(), REFUSED.stream()).toList();
            IntStream.range(0, cases.size())
                    .forEach(
                            i -> login.write("repair-" + i + ".sh", cases.get(i).script()));
            List<String> before = login.run("sadvise check --format lines repair-*.sh")
                    .out()
                    .lines()
                    .toList();
            for (int i = 0; i < cases.size(); i++) {
                String name = "repair-" + i + ".sh";
                Case broken = cases.get(i);
                assertThat(before)
                        .anyMatch(line -> line.startsWith(name + ":") && line.endsWith("[" + broken.rule() + "]"));
                assertThat(login.run("sbatch --test-only " + name).status() != 0)
                        .as("sbatch refuses " + name)
                        .isEqualTo(REFUSED.contains(broken));
            }
            login.run("sadvise fix --write repair-*.sh && sadvise fix --write --only no-launcher repair-*.sh")
                    .ok();
            login.run("sadvise check repair-*.sh").ok();
            login.run("for script in repair-*.sh; do sbatch --test-only $script || exit; done")
                    .ok();
            String fixed = login.run("cat repair-*.sh").ok();
            assertThat(login.run("sadvise fix --write repair-*.sh").ok().lines())
                    .hasSameSizeAs(cases)
                    .allMatch(line -> line.endsWith("nothing to fix"));
            assertThat(login.run("cat repair-*.sh").ok()).isEqualTo(fixed);
        }
    }
}

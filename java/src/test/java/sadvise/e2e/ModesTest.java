package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;

/** What each of a user's modes does to a real job, through the plugin and through {@code sadvise submit}. */
@Alone
class ModesTest {
    private static final String SCRIPT = "#!/bin/bash\n#SBATCH --hold --mem=128G\ntrue\n";
    private static Login plugin;
    private static Login bare;

    @BeforeAll
    static void logIn() {
        plugin = PrivateSlurm.shared().login().withPlugin();
        bare = PrivateSlurm.shared().login();
        for (Login shell : List.of(plugin, bare)) {
            shell.write("tier.sh", SCRIPT);
            shell.write("config/sadvise/config.toml", "repeat = \"always\"\n");
        }
    }

    @AfterAll
    static void logOut() {
        plugin.close();
        bare.close();
    }

    private static Login shellFor(String command) {
        return command.startsWith("sbatch") ? plugin : bare;
    }

    private static String memoryOf(String said) {
        return bare.showJob(Login.jobId(said)).get("MinMemoryNode");
    }

    @ParameterizedTest
    @CsvSource({
        "sbatch tier.sh,a,123G",
        "sbatch tier.sh,k,128G",
        "sbatch <tier.sh,a,123G",
        "sadvise submit tier.sh,a,123G",
        "sadvise submit tier.sh,'',128G",
        "sadvise submit < <(cat tier.sh),a,123G"
    })
    void askTakesTheAnswerFromTheTerminal(String command, String answer, String memory) {
        assertThat(memoryOf(shellFor(command)
                        .runOnTerminal("SADVISE_MODE=ask " + command, "ancel", answer)
                        .ok()))
                .isEqualTo(memory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sbatch", "sadvise submit"})
    void cancelSubmitsNothingAndAPipeIsNeverAsked(String command) {
        Result cancelled = shellFor(command)
                .runOnTerminal("SADVISE_MODE=ask " + command + " -J never-queued tier.sh", "ancel", "c");
        assertThat(cancelled.status()).isEqualTo(1);
        assertThat(bare.run("squeue -h -n never-queued").ok()).isEmpty();
        Result piped = shellFor(command).run("SADVISE_MODE=ask " + command + " --parsable tier.sh");
        assertThat(piped.err()).isEmpty();
        assertThat(memoryOf(piped.ok())).isEqualTo("128G");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sbatch", "sadvise submit"})
    void applyKeepsTheUsersKindOfMemoryOptionAndBeatsTheCommandLine(String command) {
        Login shell = shellFor(command);
        String id = shell.run("SADVISE_MODE=apply " + command + " --parsable --hold -c 32 --mem-per-cpu=4G --wrap=true")
                .ok();
        assertThat(shell.showJob(id)).containsEntry("MinMemoryCPU", "3900M");
        assertThat(shell.run("sadvise inbox").ok()).contains("with --mem-per-cpu=3900M");
    }

    @Test
    void aHeterogeneousJobIsNotChangedBecauseItsLaterComponentsWouldInheritTheChange() {
        // No tier is suggested for a named node, so the second component is not changed on its own account.
        plugin.write("het.sh", "#!/bin/bash\n#SBATCH --hold --mem=128G\n#SBATCH hetjob\n#SBATCH -w b1\ntrue\n");
        String id = plugin.run("SADVISE_MODE=apply sbatch --parsable het.sh").ok();
        assertThat(plugin.showJob(id + "+1")).containsEntry("MinMemoryNode", "128G");
    }

    @Test
    void aWorkflowEnginesJobIsChangedOnlyWhenThatIsAllowed() {
        String submit = "sbatch -J 'nf-ALIGN_(s1)' tier.sh";
        assertThat(memoryOf(plugin.runOnTerminal("SADVISE_MODE=ask " + submit).ok()))
                .isEqualTo("128G");
        assertThat(memoryOf(plugin.run("SADVISE_MODE=apply " + submit).ok())).isEqualTo("128G");
        assertThat(memoryOf(plugin.run("SADVISE_MODE=apply SADVISE_APPLY_WORKFLOWS=true " + submit)
                        .ok()))
                .isEqualTo("123G");
    }

    @Test
    void aCommentOrAVariableTurnsItOffForOneJob() {
        plugin.write("quiet.sh", SCRIPT + "# sadvise: mute=mem-tier\n");
        assertThat(plugin.runOnTerminal("sbatch quiet.sh").ok()).matches("Submitted batch job \\d+");
        assertThat(plugin.runOnTerminal("SADVISE_MODE=off sbatch tier.sh").ok()).matches("Submitted batch job \\d+");
    }

    @Test
    void submitAdvisesOnceWhenThereIsAPluginToo() {
        assertThat(plugin.runOnTerminal("sadvise submit tier.sh").ok()).containsOnlyOnce("rules out");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mem=1.5G tier.sh",
                "missing.sh",
                "--version",
                "--no-such-option tier.sh",
                "-p nowhere tier.sh",
                "</dev/null",
                "--test-only --mem=9T <(cat tier.sh)"
            })
    void submitLeavesSbatchsStreamsAndExitCodeAsTheyAre(String arguments) {
        assertThat(bare.run("sadvise submit " + arguments)).isEqualTo(bare.run("sbatch " + arguments));
    }

    @Test
    void submitGivesTheJobTheCallersEnvironmentAndLimitsEvenWithNoJava() {
        bare.write("inherits.sh", "#!/bin/bash\necho \"$JAVA_TOOL_OPTIONS|$LC_ALL|$(ulimit -Sn)|$1\"\n");
        for (String java : List.of("", "SADVISE_JAVA=/bin/false ")) {
            bare.run("ulimit -Sn 300; JAVA_TOOL_OPTIONS=-Dx " + java
                            + "sadvise submit --wait -o inherited inherits.sh 'a  b'")
                    .ok();
            assertThat(bare.run("cat inherited").ok()).isEqualTo("-Dx||300|a  b");
        }
    }

    @Test
    void withNoJavaRetryStillSubmitsOnceAndWaits() {
        Result result =
                bare.run("SADVISE_JAVA=/bin/false sadvise submit --parsable --retry 2 -o /dev/null --wrap='exit 3'");
        assertThat(result.out()).matches("\\d+\n");
        assertThat(result.status()).isEqualTo(3);
    }

    @Test
    void retryTakesAJobThatIsKilledForMemoryThroughToSuccess() {
        bare.writeHog("growing.sh", "--mem=200M", 300, 3);
        Result result = bare.run("sadvise submit --parsable --retry 2 growing.sh");
        assertThat(result.ok().lines().map(bare::awaitEnd)).containsExactly("FAILED", "COMPLETED");
        assertThat(result.err()).contains("was killed for memory; submitting it again with --mem=400M", "completed");

        String offered = result.err().lines().reduce((first, last) -> last).orElseThrow();
        assertThat(offered).isEqualTo("  sadvise fix --set mem=400M growing.sh");
        bare.run(offered + " --write").ok();
        assertThat(bare.run("cat growing.sh").ok()).contains("--mem=400M").doesNotContain("--mem=200M");

        String held = bare.run("sbatch --parsable --hold growing.sh").ok().strip();
        assertThat(bare.run("sadvise job").ok()).startsWith("Job " + held + " (growing.sh)");
        bare.run("scancel " + held).ok();
    }
}

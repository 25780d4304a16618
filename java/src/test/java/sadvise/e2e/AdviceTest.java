package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sadvise.job.Durations;
import sadvise.job.Memory;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** A plain sbatch on a real Slurm, advised from real history. */
@Alone
class AdviceTest {
    private static Login login;

    @BeforeAll
    static void runJobsBeforeThePluginIsOn() {
        login = PrivateSlurm.shared().login();
        login.writeHog("oversized.sh", "--mem=10G --time=2-0", 400, 12);
        login.writeHog("snug.sh", "--mem=600M --time=5", 400, 12);
        Stream.of("oversized.sh", "snug.sh")
                .flatMap(script ->
                        Stream.generate(
                                () -> login.run("sbatch --parsable " + script).ok())
                                .limit(5)
                                .toList()
                                .stream())
                .toList()
                .forEach(login::awaitEnd);
    }

    @AfterAll
    static void logOut() {
        login.close();
    }

    /** A new shell in the same directory, whose host has yet to start. */
    private static Login advised() {
        return PrivateSlurm.shared().login().withPlugin();
    }

    private static String inDirectory(String command) {
        return "cd " + login.home() + " && " + command;
    }

    @Test
    void fixIsOfferedOnlyWhereTheScriptHoldsTheValue() {
        try (Login shell = advised()) {
            shell.write("wide.sh", "#!/bin/sh\n#SBATCH --mem=128G\ntrue\n");
            assertThat(shell.runOnTerminal("sbatch --test-only wide.sh").ok())
                    .contains("--mem=123G", "sadvise fix wide.sh");
            assertThat(shell.runOnTerminal("sbatch --test-only --mem=127G wide.sh")
                            .ok())
                    .contains("--mem=123G")
                    .doesNotContain("sadvise fix");
        }
    }

    @Test
    void theVeryFirstAdvisedSbatchSuggestsLessMemoryThatStillHoldsTheJob() {
        try (Login shell = advised()) {
            String said = shell.runOnTerminal(inDirectory("sbatch --hold oversized.sh"))
                    .ok();
            Matcher suggestion = Pattern.compile("--mem=(\\w+)").matcher(said);
            assertThat(suggestion.find()).as(said).isTrue();
            assertThat(Memory.parseOption(suggestion.group(1)).orElseThrow())
                    .isBetween(Memory.ofMib(420), Memory.ofGib(9));
            assertThat(shell.showJob(Login.jobId(said))).containsEntry("MinMemoryNode", "10G");
            // Another name, so that this run is no part of what the other tests are advised from.
            Path copy = shell.writeHog("followed.sh", "--mem=10G", 400, 3);
            assertThat(shell.awaitEnd(shell.run("sbatch --parsable " + suggestion.group() + " " + copy)
                            .ok()))
                    .isEqualTo("COMPLETED");
        }
    }

    @Test
    void aHostThatStartsAgainAsksSacctOnceAndReadsAllAgainIfItsStoreIsGone() {
        try (Login shell = advised().set("SADVISE_IDLE_SECONDS", 1).set("SADVISE_REPEAT", "always")) {
            shell.intercept("sacct", "echo >>" + shell.home() + "/calls\nexec $real \"$@\"");
            String submit = inDirectory("sbatch --test-only oversized.sh");
            assertThat(sacctCallsOfOneHost(shell, submit, "--mem=")).isEqualTo(1);
            assertThat(sacctCallsOfOneHost(shell, submit, "--mem=")).isEqualTo(1);
            shell.run("rm state/sadvise/store.db*").ok();
            assertThat(sacctCallsOfOneHost(shell, submit, "--mem=")).isEqualTo(2);

            shell.set("SADVISE_MODE", "off");
            assertThat(sacctCallsOfOneHost(shell, submit, "to start at")).isEqualTo(1);
            assertThat(sacctCallsOfOneHost(shell, submit, "to start at")).isZero();
        }
    }

    private static long sacctCallsOfOneHost(Login shell, String command, String expected) {
        shell.write("calls", "");
        assertThat(shell.runOnTerminal(command).ok()).contains(expected);
        Shell.await("the host has ended", () -> shell.hosts().isEmpty());
        return Long.parseLong(shell.run("wc -l <calls").ok());
    }

    @Test
    void aLostTierIsNamedWithAValueThatFitsItAndAWellSizedJobGetsNothing() {
        try (Login shell = advised()) {
            assertThat(shell.runOnTerminal("sbatch --hold --mem=128G --wrap=true")
                            .ok())
                    .contains("10 of 11 nodes", "8 nodes with 123G", "--mem=123G");
            assertThat(shell.runOnTerminal(inDirectory("sbatch --hold snug.sh")).ok())
                    .matches("Submitted batch job \\d+");
            for (String program : List.of("salloc --no-shell", "srun")) {
                assertThat(shell.runOnTerminal(program + " --immediate=1 --mem=2000G "
                                        + (program.equals("srun") ? "true" : ""))
                                .out())
                        .contains("more than any node has");
            }
        }
    }

    /** Whether sacct answers within the submission's deadline decides only where the advice is shown. */
    @Test
    void aJobKilledForMemoryAndResubmittedAtOnceIsToldToDoubleIt() {
        try (Login shell = advised()) {
            // It dies at once, so that accounting may not have its name yet.
            shell.writeHog("hungry.sh", "--mem=200M", 301, 60);
            String id = Login.jobId(shell.runOnTerminal("sbatch hungry.sh").ok());
            shell.awaitEnd(id);
            String screen = shell.runOnTerminal("sbatch --hold hungry.sh").ok();
            assertThat(Shell.awaitText(
                            "--mem=",
                            () -> screen + shell.run("sadvise inbox --all").ok()))
                    .contains("job " + id + " was killed for memory", "--mem=400M");
        }
    }

    @Test
    void aPipeGetsOnlyWhatSbatchPrintsAndTheAdviceWaitsInTheInbox() {
        try (Login shell = advised()) {
            String command = inDirectory("sbatch --parsable --hold oversized.sh 2> >(cat >&2) | cat");
            Result plain = login.run(command);
            Result withPlugin = shell.run(command);
            assertThat(withPlugin.out()).matches("\\d+\n").matches(plain.out().replaceAll("\\d+", "\\\\d+"));
            assertThat(withPlugin.err()).isEqualTo(plain.err());
            assertThat(shell.run("sadvise inbox").ok()).contains("oversized.sh", "--mem=");
            assertThat(shell.run("sadvise inbox").ok()).startsWith("No new advice");
        }
    }

    @Test
    void applyChangesTheJobFromHistoryAndSaysSo() {
        try (Login shell = advised()) {
            shell.write("config/sadvise/config.toml", "mode = \"apply\"\n");
            String said = shell.runOnTerminal(inDirectory("sbatch --hold oversized.sh"))
                    .ok();
            Map<String, String> job = shell.showJob(Login.jobId(said));
            assertThat(Memory.parseOption(job.get("MinMemoryNode")).orElseThrow())
                    .isBetween(Memory.ofMib(420), Memory.ofGib(9));
            assertThat(Durations.parse(job.get("TimeLimit")).orElseThrow()).isLessThan(Duration.ofDays(2));
            assertThat(said).contains("submitting oversized.sh with", "--mem=" + job.get("MinMemoryNode"), "--time=");
        }
    }

    @Test
    void theRetiredFlexibleSettingCutsNoTimeAndLeavesTheConfigValid() {
        try (Login shell = advised()) {
            shell.write("config/sadvise/config.toml", "mode = \"apply\"\napply.time = \"flexible\"\n");
            String said = shell.submitUntil(
                    "true; " + inDirectory("SADVISE_REPEAT=always sbatch --hold oversized.sh"),
                    "submitting oversized.sh with");
            Map<String, String> job = shell.showJob(Login.jobId(said));
            assertThat(job).containsEntry("TimeLimit", "2-00:00:00").containsEntry("TimeMin", "N/A");
            assertThat(job.get("MinMemoryNode")).isNotEqualTo("10G");
        }
    }

    @Test
    void checkAgreesWithTheHookAndAFailedSacctIsNeverAnEmptyHistory() {
        Result checked = login.run("sadvise check --format json oversized.sh");
        assertThat(checked.status()).isEqualTo(1);
        assertThat(checked.out()).contains("\"rule\":\"mem-over\"", "\"skipped\":[]");

        login.write("broken/sacct", "#!/bin/sh\necho 'sacct: error: Invalid field requested' >&2\nexit 1\n")
                .toFile()
                .setExecutable(true);
        assertThat(login.run("PATH=$PWD/broken:$PATH sadvise check oversized.sh")
                        .err())
                .contains("skipped your history", "Invalid field requested");
    }

    @Test
    void aClusterWithoutAccountingStillGetsTheClusterRules() {
        try (Login shell = advised()) {
            shell.run("sed -i '/^AccountingStorage/d' slurm.conf").ok();
            assertThat(shell.runOnTerminal("sbatch --hold --mem=128G --wrap=true")
                            .ok())
                    .contains("--mem=123G");
        }
    }

    @Test
    void aLoopOfSubmissionsAsksSacctThreeTimesAndThenOnceInTenSeconds() {
        try (Login shell = advised()) {
            shell.intercept("sacct", "echo >>" + shell.home() + "/calls\nexec $real \"$@\"")
                    .write("looped.sh", "#!/bin/sh\ntrue\n");
            String[] figures = shell.runOnTerminal(
                            "for i in $(seq 100); do sbatch -Q --test-only looped.sh 2>/dev/null; sbatch -Q --hold looped.sh; done; echo $(wc -l <calls) $SECONDS; scancel -n looped.sh")
                    .ok()
                    .split(" ", -1);
            assertThat(Integer.parseInt(figures[0])).isBetween(1, 3 + (Integer.parseInt(figures[1]) + 1) / 10);
        }
    }
}

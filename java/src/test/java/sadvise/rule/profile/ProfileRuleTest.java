package sadvise.rule.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.config.ProfileFile;
import sadvise.engine.Advice;
import sadvise.estimate.UserHistory;
import sadvise.history.Allocation;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.TimeLimit;
import sadvise.job.User;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.rule.Severity;

class ProfileRuleTest {
    private static final Instant NOW = Instant.parse("2025-03-01T08:00:00Z");

    private final UserHistory none = new UserHistory(AccountingConfig.UNKNOWN);

    @Test
    void notesAFarLargerRequestAndNamesItsSource() throws InputException {
        List<Finding> findings = check(job("/home/finn/align.sh", "mine", 128, 24 * 60, 32), none);
        assertThat(Advice.changesOf(findings))
                .extracting(change -> change.option().toString())
                .containsExactly("--mem=15G", "--time=3:00:00", "--cpus-per-task=6");
        assertThat(findings).allMatch(finding -> finding.severity() == Severity.NOTE && finding.basis() == null);
        assertThat(findings.get(0).message()).isEqualTo("128G asked; 12 runs in the profile lab.toml peaked at 10G");
    }

    @Test
    void warnsOfARequestBelowWhatTheirRunsNeeded() throws InputException {
        List<Finding> findings = check(job("", "align_S99", 4, 30, 6), none);
        assertThat(Advice.changesOf(findings))
                .extracting(change -> change.option().toString())
                .containsExactly("--mem=15G", "--time=3:00:00");
        assertThat(findings).allMatch(finding -> finding.severity() == Severity.WARNING);
    }

    @Test
    void leavesMoreTimeForFewerCpus() throws InputException {
        assertThat(check(job("", "align_S99", 16, 10 * 60, 1), none)).isEmpty();
    }

    @Test
    void isSilentOnASimilarRequestOrAnotherJob() throws InputException {
        assertThat(check(job("/home/finn/align.sh", "mine", 20, 4 * 60, 8), none))
                .isEmpty();
        assertThat(check(job("/home/finn/sort.sh", "sort", 128, 24 * 60, 32), none))
                .isEmpty();
    }

    @Test
    void isSilentOnceTheUserHasTheirOwnRuns() throws InputException {
        Submission own = job("/home/finn/align.sh", "mine", 128, 24 * 60, 32);
        UserHistory ranOnce = new UserHistory(AccountingConfig.UNKNOWN);
        ranOnce.add(new Run(
                "",
                "1",
                "1",
                "finn",
                "",
                "",
                "",
                "mine",
                RunState.COMPLETED,
                NOW,
                null,
                NOW,
                NOW.plusSeconds(60),
                Duration.ofMinutes(1),
                new Allocation(1, 1, 0, null, null),
                Usage.UNKNOWN,
                own.signature()));
        assertThat(check(own, ranOnce)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"job.sh", "run_job2.sbatch", "test", "wrap", "bash", "submit.slurm", ""})
    void doesNotMatchByAGenericName(String name) {
        assertThat(Profile.keysOf(job(name.contains(".") ? "/home/finn/" + name : "", name, 1, 1, 1)))
                .isEmpty();
    }

    @Test
    void readsAProfileSavedOnWindows() throws InputException {
        assertThat(ProfileFile.parse("lab.toml", "\uFEFF" + shared().replace("\n", "\r\n")))
                .isEqualTo(ProfileFile.parse("lab.toml", shared()));
    }

    @Test
    void namesWhatIsWrongWithAFile() {
        assertThatThrownBy(() -> ProfileFile.parse("p", "mode = \"warn\"")).hasMessageContaining("p: is not a profile");
        assertThatThrownBy(() -> ProfileFile.parse("p", "sadvise_profile = 2\nnew = 1"))
                .hasMessageContaining("version 2, and this sadvise reads version 1");
        assertThatThrownBy(() -> ProfileFile.parse("p", shared().replace("\"10G\"", "\"lots\"")))
                .hasMessageMatching("p:\\d+: peak_mem must be an amount.*");
        assertThatThrownBy(() -> ProfileFile.parse("p", "#".repeat(300_000))).hasMessageContaining("256 KiB");
    }

    @Test
    void findsAFileFromHomeOrTheConfigDirectory() {
        assertThat(Stream.of("~/a.toml", "b.toml", "/lab/c.toml")
                        .map(entry -> ProfileFile.locate(entry, "/h/.config/sadvise/config.toml", "/h")))
                .containsExactly("/h/a.toml", "/h/.config/sadvise/b.toml", "/lab/c.toml");
    }

    private static List<Finding> check(Submission submission, UserHistory history) throws InputException {
        return ProfileRule.check(
                List.of(ProfileFile.parse("/lab/lab.toml", shared())),
                JobOnCluster.of(submission, Cluster.UNKNOWN, RuleSettings.DEFAULT),
                history);
    }

    private static String shared() {
        return ProfileFile.write(List.of(new Profile.Job(
                Profile.keysOf(job("/home/erin/align.sh", "align_S12", 1, 1, 1)),
                12,
                1,
                new ResourceAmounts(Memory.ofGib(13), Duration.ofHours(3), 6),
                Memory.ofGib(10),
                Duration.ofHours(2),
                4.0)));
    }

    private static Submission job(String script, String name, int gib, int minutes, int cpus) {
        Request request = Request.builder()
                .name(name)
                .memory(MemoryRequest.perNode(Memory.ofGib(gib)))
                .time(TimeLimit.ofMinutes(minutes))
                .cpusPerTask(cpus)
                .build();
        return new Submission(
                User.named("finn"), NOW, request, new CommandSignature(script, "", ""), "", null, "", null);
    }
}

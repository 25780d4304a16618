package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.history.RunState;
import sadvise.job.Caution;
import sadvise.job.Submission;
import sadvise.rule.Finding;
import sadvise.rule.Severity;

class FirstRunLargeTest {
    private static TestRuns large() {
        return new TestRuns().cpus(60, 64).time("1-12", "2-0");
    }

    @Test
    void notesALargeFirstRunAndCutsNothing() {
        Finding finding = Advised.only("first-run-large", Advised.on(large()));
        assertThat(finding.message()).startsWith("up to 3072 CPU-hours");
        assertThat(finding.severity()).isEqualTo(Severity.NOTE);
        assertThat(finding.suggest()).isEmpty();
    }

    @Test
    void notesInputsLargerThanTheMemory() {
        Submission plain = new TestRuns().submission();
        Submission fed = new Submission(
                plain.user(), plain.at(), plain.request(), plain.signature(), "", null, "", TestRuns.size("40G"));
        assertThat(Advised.only(
                                "first-run-large",
                                Advised.on(new TestRuns().history(), fed, Advised.CLUSTER, Caution.NORMAL))
                        .message())
                .startsWith("its inputs come to 40G, more than its 10G");
    }

    @Test
    void isSilentForASmallJobAKnownJobAndASession() {
        assertThat(Advised.on(new TestRuns())).isEmpty();
        assertThat(Advised.on(large().state(RunState.PENDING).add(1))).isEmpty();
        assertThat(Advised.on(large().named("interactive"))).isEmpty();
    }
}

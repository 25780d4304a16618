package sadvise.rule.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.job.Caution;
import sadvise.job.CommandSignature;
import sadvise.rule.Finding;

class BadCutTest {
    private static final ResourceAmounts FIRST = new ResourceAmounts(TestRuns.size("60G"), Duration.ofHours(2), 1);
    private static final ResourceAmounts CUT = new ResourceAmounts(TestRuns.size("8G"), null, null);

    private final TestRuns runs = new TestRuns().memory("2G", "60G").add(8);
    private final UserHistory history = runs.history();

    private void submit(String ticket, ResourceAmounts advised, ResourceAmounts applied) {
        history.add(new SubmissionRecord(
                ticket,
                "user",
                runs.now(),
                "align",
                CommandSignature.UNKNOWN,
                "",
                null,
                FIRST,
                advised,
                applied,
                "",
                1));
    }

    private List<Finding> advice() {
        return Advised.on(history, runs.submission(), Advised.CLUSTER, Caution.NORMAL);
    }

    @Test
    void aFollowedCutThatKillsIsReportedWithTheEarlierValue() {
        submit("advised", CUT, ResourceAmounts.NONE);
        history.add(runs.next());
        history.add(runs.memory("8G", "8G").state(RunState.OUT_OF_MEMORY).next());
        Finding finding = Advised.only("mem-oom", advice());
        assertThat(finding.message())
                .isEqualTo(
                        "job 109 was killed for memory at 8G, which sadvise had advised; that cut was wrong, and you first asked for 60G");
        assertThat(Advised.options(finding)).isEqualTo("--mem=60G");
    }

    @Test
    void anAppliedCutThatKillsIsListedAndNotMadeThatFarAgain() {
        submit("applied", CUT, CUT);
        history.add(runs.memory("8G", "8G").state(RunState.OUT_OF_MEMORY).next());
        runs.memory("2G", "60G").state(RunState.COMPLETED);
        assertThat(history.badCuts()).singleElement().satisfies(cut -> {
            assertThat(cut.ticket()).isEqualTo("applied");
            assertThat(cut.jobId()).isEqualTo("108");
            assertThat(cut.howToUndo()).contains("submit it with --mem=60G (or --mem-per-cpu=");
        });
        assertThat(Advised.only("mem-oom", advice()).message()).contains("which sadvise had set");
        IntStream.range(0, 50).forEach(i -> history.add(runs.next()));
        assertThat(Advised.memory(Advised.only("mem-over", advice()))).isGreaterThanOrEqualTo(TestRuns.size("16G"));
    }

    @Test
    void anAppliedTimeLimitThatKillsIsRestored() {
        ResourceAmounts hour = new ResourceAmounts(null, Duration.ofHours(1), null);
        submit("applied", hour, hour);
        history.add(runs.memory("40G", "60G")
                .time("1:00:00", "1:00:00")
                .state(RunState.TIMEOUT)
                .next());
        runs.time("1:00:00", "2:00:00");
        assertThat(Advised.options(Advised.only("time-timeout", advice()))).isEqualTo("--time=2:00:00");
        assertThat(history.badCuts().get(0).howToUndo()).endsWith("submit it with --time=2:00:00");
    }

    @Test
    void aJobThatFailsWithACutGetsNoOtherUntilItHasCompletedWithAsLittle() {
        submit("applied", CUT, CUT);
        history.add(runs.memory("1M", "8G").state(RunState.FAILED).next());
        assertThat(history.suspectCuts())
                .extracting(BadCut::suspicion)
                .containsExactly(
                        "job 108 failed with 8G of memory, which sadvise had set; it had completed with more, so the cut may be the cause");
        assertThat(history.badCuts()).isEmpty();
        runs.memory("2G", "60G").state(RunState.COMPLETED);
        IntStream.range(0, 5).forEach(i -> history.add(runs.next()));
        assertThat(advice()).isEmpty();

        history.add(runs.memory("2G", "8G").next());
        runs.memory("2G", "60G");
        assertThat(history.suspectCuts()).isEmpty();
        Advised.only("mem-over", advice());
    }

    @Test
    void aFailureThatTurnsOutToBeAKillIsNoLongerOnlySuspected() {
        submit("applied", CUT, CUT);
        Run failed = runs.memory("8G", "8G").state(RunState.FAILED).next();
        history.add(failed);
        history.add(failed.withState(RunState.OUT_OF_MEMORY));
        assertThat(history.suspectCuts()).isEmpty();
        assertThat(history.badCuts()).hasSize(1);
    }

    @Test
    void aKillAtTheUsersOwnValueIsNoCut() {
        submit("advised", CUT, ResourceAmounts.NONE);
        history.add(runs.memory("3G", "3G").state(RunState.OUT_OF_MEMORY).next());
        assertThat(history.badCuts()).isEmpty();
    }
}

package sadvise.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.choice.Estimate;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.Caution;
import sadvise.job.Submission;

class JobsInFlightTest {
    private static final int IN_FLIGHT = 200;

    private final TestRuns runs = new TestRuns().memory("2G", "60G").add(2);
    private final UserHistory history = runs.history();
    private final Submission next = runs.submission();
    private final double alone = cut(history, next);

    /** Submitted in one instant. */
    private final List<Run> pending =
            runs.state(RunState.PENDING).together().add(IN_FLIGHT).all().subList(2, 2 + IN_FLIGHT);

    private static SimilarRuns similar(UserHistory history, Submission submission) {
        return history.similarTo(submission, EffectiveRequest.of(submission.request(), Cluster.UNKNOWN));
    }

    private static double cut(UserHistory history, Submission submission) {
        Estimate cut = similar(history, submission).cut(Resource.MEMORY, Caution.NORMAL, 0.5);
        return cut == null ? 60 * 1024 : cut.amount();
    }

    private static SubmissionRecord recordOf(Run run) {
        return new SubmissionRecord(
                "t" + run.id(),
                "user",
                run.submit(),
                run.name(),
                run.signature(),
                "",
                null,
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                "",
                run.tasks());
    }

    @Test
    void submissionRecordsGiveTheSameAdviceAsPendingRuns() {
        pending.forEach(run -> history.add(recordOf(run)));
        assertThat(cut(history, next)).isEqualTo(cut(runs.history(), next)).isGreaterThan(alone);
    }

    @Test
    void aSubmissionIsCountedOnceWhileItsRunIsReported() {
        pending.forEach(run -> history.add(recordOf(run)));
        double expected = cut(runs.history(), next);
        for (Run run : pending) {
            history.add(run);
            history.add(recordOf(run));
            assertThat(cut(history, next)).isEqualTo(expected);
        }
    }

    @Test
    void aSubmissionThatAccountingNeverReportsStopsCounting() {
        Submission later = Submission.of(next.user(), next.at().plus(Duration.ofMinutes(61)), next.request());
        double expected = cut(history, later);
        pending.forEach(run -> history.add(recordOf(run)));
        assertThat(cut(history, later)).isEqualTo(expected).isLessThan(cut(runs.history(), later));
    }

    @Test
    void anArrayCountsAllItsTasksAsARecordAndAsOnePendingRow() {
        Run first = pending.get(0);
        Run array = new Run(
                "",
                "102_[1-200]",
                "102",
                "user",
                "",
                "",
                "",
                first.name(),
                RunState.PENDING,
                first.submit(),
                null,
                null,
                null,
                null,
                first.allocation(),
                Usage.UNKNOWN,
                first.signature());
        double expected = cut(runs.history(), next);
        history.add(recordOf(array));
        assertThat(cut(history, next)).isEqualTo(expected);
        history.add(array);
        assertThat(cut(history, next)).isEqualTo(expected);
    }

    @Test
    void aJobInFlightIsNoLongerAFirstRun() {
        UserHistory empty = new UserHistory(TestRuns.SAMPLED);
        assertThat(similar(empty, next).isFirstRun()).isTrue();
        empty.add(recordOf(pending.get(0)));
        assertThat(similar(empty, next).isFirstRun()).isFalse();
    }
}

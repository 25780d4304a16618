package sadvise.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.choice.Estimate;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.Caution;
import sadvise.job.CommandSignature;
import sadvise.job.Submission;
import sadvise.script.submit.CommandSignatures;

class UserHistoryTest {
    private static EffectiveRequest effective(Submission submission) {
        return EffectiveRequest.of(submission.request(), Cluster.UNKNOWN);
    }

    private static Estimate cut(UserHistory history, Submission submission, Resource resource) {
        return history.similarTo(submission, effective(submission)).cut(resource, Caution.NORMAL, 0.5);
    }

    private static Estimate cut(TestRuns runs) {
        return cut(runs.history(), runs.submission(), Resource.MEMORY);
    }

    private static Run as(RunState state, Run run) {
        return new Run(
                "",
                run.id(),
                run.rawId(),
                run.user(),
                "",
                "",
                "",
                run.name(),
                state,
                run.submit(),
                null,
                state == RunState.PENDING ? null : run.start(),
                null,
                null,
                run.allocation(),
                Usage.UNKNOWN,
                run.signature());
    }

    private static SubmissionRecord record(
            String ticket, Instant at, CommandSignature signature, String body, String inputs, String jobId) {
        return new SubmissionRecord(
                ticket,
                "user",
                at,
                "align",
                signature,
                body,
                inputs == null ? null : TestRuns.size(inputs),
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                jobId,
                1);
    }

    private static Submission with(Submission base, String body, String inputs) {
        return new Submission(
                base.user(),
                base.at(),
                base.request(),
                base.signature(),
                "",
                null,
                body,
                inputs == null ? null : TestRuns.size(inputs));
    }

    /** Runs under 60G, given as pairs of input size and peak. */
    private static UserHistory withInputs(TestRuns runs, String... pairs) {
        UserHistory history = new UserHistory(TestRuns.SAMPLED);
        for (int i = 0; i < pairs.length; i += 2) {
            history.add(record("t" + i, runs.now(), CommandSignature.UNKNOWN, "", pairs[i], ""));
            history.add(runs.memory(pairs[i + 1], "60G").next());
        }
        return history;
    }

    @Test
    void aRunReadManyTimesCountsOnceAndLoadOrderDoesNotMatter() {
        TestRuns runs =
                new TestRuns().memory("2G", "60G").add(4).memory("5G", "60G").add(3);
        UserHistory live = new UserHistory(TestRuns.SAMPLED);
        for (Run run : runs.all()) {
            List.of(as(RunState.PENDING, run), as(RunState.RUNNING, run), run, run)
                    .forEach(live::add);
        }
        List<Run> shuffled = new ArrayList<>(runs.all());
        Collections.shuffle(shuffled, new Random(1));
        UserHistory loaded = new UserHistory(TestRuns.SAMPLED);
        loaded.addAll(shuffled);
        Estimate estimate = cut(live, runs.submission(), Resource.MEMORY);
        assertThat(estimate.runs()).isEqualTo(7);
        assertThat(estimate)
                .usingRecursiveComparison()
                .ignoringFields("steps")
                .isEqualTo(cut(loaded, runs.submission(), Resource.MEMORY));
    }

    @Test
    void aLongHistoryLoadedAtOnceGivesTheAdviceOfOneReadAsItHappened() {
        TestRuns runs =
                new TestRuns().memory("2G", "60G").add(600).memory("9G", "60G").add(4);
        UserHistory live = new UserHistory(TestRuns.SAMPLED);
        runs.all().forEach(live::add);
        Estimate expected = cut(live, runs.submission(), Resource.MEMORY);
        assertThat(cut(runs).amount()).isEqualTo(expected.amount());
        assertThat(cut(runs).record())
                .isEqualTo(expected.record())
                .extracting(TrackRecord::held, TrackRecord::tried)
                .containsExactly(19, 20);
    }

    @Test
    void aLaterReadingOfARunReplacesTheEarlier() {
        TestRuns first = new TestRuns().memory("40G", "60G").add(1);
        UserHistory history = first.history();
        history.add(new TestRuns().memory("3G", "60G").next());
        assertThat(history.memoryFloor(first.submission(), effective(first.submission())))
                .isEqualTo(TestRuns.size("3G"));
    }

    @Test
    void aSimilarJobIsInFlightFromItsSubmissionToItsEnd() {
        TestRuns runs = new TestRuns();
        Submission again = runs.submission();
        UserHistory history = new UserHistory(TestRuns.SAMPLED);
        assertThat(history.hasSimilarInFlight(again)).isFalse();
        history.add(record("t", runs.now(), CommandSignature.UNKNOWN, "", null, ""));
        assertThat(history.hasSimilarInFlight(again)).isTrue();
        Run run = runs.next();
        history.add(as(RunState.RUNNING, run));
        assertThat(history.hasSimilarInFlight(again)).isTrue();
        assertThat(history.hasSimilarInFlight(new TestRuns().named("plot").submission()))
                .isFalse();
        history.add(run);
        assertThat(history.hasSimilarInFlight(again)).isFalse();
    }

    @Test
    void theMemoryFloorIsAboveAKillAndNullWithoutEvidence() {
        Submission submission = new TestRuns().submission();
        assertThat(new TestRuns().history().memoryFloor(submission, effective(submission)))
                .isNull();
        TestRuns killed =
                new TestRuns().memory("1G", "10G").state(RunState.OUT_OF_MEMORY).add(1);
        assertThat(killed.history().memoryFloor(killed.submission(), effective(submission)))
                .isGreaterThan(TestRuns.size("10G"));
    }

    @Test
    void aRunStillRunningIsALowerBound() {
        TestRuns runs = new TestRuns().time("30:00", "3-0").add(10);
        assertThat(cut(runs.history(), runs.submission(), Resource.TIME).amount())
                .isLessThan(24 * 3600);
        runs.state(RunState.RUNNING).add(1);
        assertThat(cut(runs.history(), runs.submission(), Resource.TIME).amount())
                .isGreaterThan(24 * 3600);
    }

    @Test
    void aRequeuedAttemptIsALowerBound() {
        TestRuns runs = new TestRuns()
                .time("3:00:00", "12:00:00")
                .state(RunState.REQUEUED)
                .add(1)
                .time("20:00", "12:00:00")
                .state(RunState.COMPLETED)
                .add(4);
        assertThat(cut(runs.history(), runs.submission(), Resource.TIME).amount())
                .isGreaterThan(3 * 3600 + 20 * 60);
    }

    @Test
    void withNoTrackRecordTheMarginIsTheMostCautious() {
        assertThat(cut(new TestRuns().memory("20G", "100G").together().add(10)).amount())
                .isGreaterThanOrEqualTo(40 * 1024);
        assertThat(cut(new TestRuns().memory("20G", "100G").add(10)).amount()).isLessThan(40 * 1024);
    }

    @Test
    void keepsATrackRecordFromHistoryAlone() {
        assertThat(cut(new TestRuns().memory("2G", "60G").add(12)).record())
                .extracting(TrackRecord::held, TrackRecord::tried)
                .containsExactly(11, 11);
    }

    @Test
    void theTrackRecordIsThatOfTheCautionInForce() {
        // The jump exceeds a cut at normal caution, but not one at high, which also waits for three runs.
        TestRuns runs = new TestRuns()
                .memory("10G", "60G")
                .add(12)
                .memory("14500M", "60G")
                .add(4);
        Submission next = runs.submission();
        SimilarRuns similar = runs.history().similarTo(next, effective(next));
        assertThat(similar.cut(Resource.MEMORY, Caution.NORMAL, 0.5).record())
                .extracting(TrackRecord::held, TrackRecord::tried)
                .containsExactly(13, 14);
        assertThat(similar.cut(Resource.MEMORY, Caution.HIGH, 0.5).record())
                .extracting(TrackRecord::held, TrackRecord::tried)
                .containsExactly(13, 13);
    }

    @Test
    void aBadRecordRaisesTheRiskThenSilencesCutsUntilAdviceHoldsAgain() {
        TestRuns steady = new TestRuns().memory("8G", "400G").add(4);
        TestRuns missed =
                new TestRuns().memory("1G", "400G").add(3).memory("50G", "400G").add(3);
        assertThat(cut(missed).record())
                .extracting(TrackRecord::held, TrackRecord::tried)
                .containsExactly(4, 5);
        assertThat(cut(missed).risk()).isGreaterThan(cut(steady).risk());
        TestRuns bad = new TestRuns()
                .memory("2G", "400G")
                .add(3)
                .memory("50G", "400G")
                .together()
                .add(3);
        assertThat(cut(bad)).isNull();
        TestRuns recovered = new TestRuns()
                .memory("2G", "400G")
                .add(3)
                .memory("50G", "400G")
                .together()
                .add(3)
                .apart()
                .add(16);
        assertThat(cut(recovered)).isNotNull();
    }

    @Test
    void anEditedScriptWeakensTheEvidence() {
        TestRuns runs = new TestRuns().memory("4G", "60G");
        UserHistory history = new UserHistory(TestRuns.SAMPLED);
        for (int i = 0; i < 4; i++) {
            history.add(record("t" + i, runs.now(), CommandSignature.UNKNOWN, "old:fit", null, ""));
            history.add(runs.next());
        }
        assertThat(cut(history, with(runs.submission(), "new:fit", null), Resource.MEMORY)
                        .amount())
                .isGreaterThan(cut(history, with(runs.submission(), "old:fit", null), Resource.MEMORY)
                        .amount());
    }

    @Test
    void scalesTheEstimateWhenNeedHasFollowedInput() {
        TestRuns runs = new TestRuns();
        UserHistory history = withInputs(runs, "1G", "2G", "10G", "20G", "5G", "10G", "2G", "4G");
        assertThat(cut(history, with(runs.submission(), "", "1G"), Resource.MEMORY)
                        .amount())
                .isBetween(2.5 * 1024, 12.0 * 1024);
        assertThat(cut(history, with(runs.submission(), "", "10G"), Resource.MEMORY)
                        .amount())
                .isGreaterThanOrEqualTo(25 * 1024);
    }

    @Test
    void doesNotScaleWhenNeedHasNotFollowedInput() {
        TestRuns runs = new TestRuns();
        UserHistory history = withInputs(runs, "1G", "12G", "10G", "3G", "5G", "14G", "2G", "4G");
        assertThat(cut(history, with(runs.submission(), "", "1G"), Resource.MEMORY)
                        .largest())
                .isEqualTo(14 * 1024);
    }

    @Test
    void neverCutsForAnInputFarLargerThanThoseSeen() {
        TestRuns runs = new TestRuns();
        UserHistory history = withInputs(runs, "1G", "2G", "1G", "2G", "1G", "2G");
        assertThat(cut(history, with(runs.submission(), "", "1G"), Resource.MEMORY))
                .isNotNull();
        assertThat(cut(history, with(runs.submission(), "", "5G"), Resource.MEMORY))
                .isNull();
    }

    @Test
    void matchesSubmissionRecordsOfOneSecondByCommandLineOrJobIdInEitherOrder() {
        CommandSignature small = CommandSignatures.ofSubmitLine("sbatch align small.fq", "/work");
        CommandSignature large = CommandSignatures.ofSubmitLine("sbatch align large.fq", "/work");
        TestRuns runs = new TestRuns()
                .together()
                .signed(small)
                .memory("2G", "60G")
                .add(1)
                .signed(large)
                .memory("20G", "60G")
                .add(1)
                .memory("10G", "60G")
                .add(1);
        List<SubmissionRecord> records = List.of(
                record("a", TestRuns.START, large, "", "5G", "102"),
                record("b", TestRuns.START, large, "", "10G", ""),
                record("c", TestRuns.START, small, "", "1G", ""));
        UserHistory before = new UserHistory(TestRuns.SAMPLED);
        records.forEach(before::add);
        before.addAll(runs.all());
        UserHistory after = runs.history();
        records.forEach(after::add);
        Submission next = with(runs.submission(), "", "8G");
        assertThat(List.of(before, after))
                .allSatisfy(history -> assertThat(
                                history.similarTo(next, effective(next)).needForInputs(Resource.MEMORY))
                        .isBetween(16380.0, 16390.0));
    }
}

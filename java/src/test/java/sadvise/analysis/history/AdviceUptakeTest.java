package sadvise.analysis.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.Allocation;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;

class AdviceUptakeTest {
    private static final Instant START = Instant.parse("2025-03-01T08:00:00Z");

    private final List<SubmissionRecord> records = new ArrayList<>();
    private final UserHistory history = new UserHistory(AccountingConfig.UNKNOWN);

    @Test
    void countsALoopOnceAndTellsEachFate() {
        IntStream.range(0, 50).forEach(second -> submit("loop", second, 64, 8, 0));
        submit("halfway", 0, 64, 8, 0);
        submit("halfway", 60, 32, 0, 0);
        submit("unchanged", 0, 64, 8, 0);
        submit("unchanged", 86_400, 64, 8, 0);
        submit("token", 0, 64, 8, 0);
        submit("token", 86_400, 60, 0, 0);
        submit("applied", 0, 64, 8, 8);
        submit("fine", 0, 8, 0, 0);
        assertThat(AdviceUptake.of(records, history, RunFilter.ALL)).isEqualTo(new AdviceUptake(1, 1, 2, 1, List.of()));
    }

    @Test
    void countsAKillAtTheAdvisedLimitWithinTheDates() {
        submit("align", 0, 64, 8, 8);
        history.add(new Run(
                "",
                "1",
                "1",
                "erin",
                "",
                "",
                "",
                "align",
                RunState.OUT_OF_MEMORY,
                START,
                null,
                START,
                START.plusSeconds(600),
                Duration.ofMinutes(10),
                new Allocation(1, 1, 0, Memory.ofGib(8), null),
                Usage.UNKNOWN,
                CommandSignature.UNKNOWN));
        assertThat(AdviceUptake.of(records, history, RunFilter.ALL).kills())
                .extracting(BadCut::jobId)
                .containsExactly("1");
        assertThat(AdviceUptake.of(
                        records,
                        history,
                        new RunFilter(START.plusSeconds(1), null, List.of(), Set.of(), Set.of(), Set.of(), "")))
                .isEqualTo(AdviceUptake.NONE);
    }

    private void submit(String name, int second, int asked, int advised, int applied) {
        SubmissionRecord record = new SubmissionRecord(
                "t" + records.size(),
                "erin",
                START.plusSeconds(second),
                name,
                CommandSignature.UNKNOWN,
                "",
                null,
                gib(asked),
                gib(advised),
                gib(applied),
                "",
                1);
        records.add(record);
        history.add(record);
    }

    private static ResourceAmounts gib(int amount) {
        return amount == 0 ? ResourceAmounts.NONE : new ResourceAmounts(Memory.ofGib(amount), null, null);
    }
}

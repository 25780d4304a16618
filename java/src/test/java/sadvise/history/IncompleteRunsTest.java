package sadvise.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.job.CommandSignature;
import sadvise.job.Memory;
import sadvise.lab.Examples;

class IncompleteRunsTest {
    private static final Instant NOW = Examples.NOW;
    private static final Run UNFINISHED = new Run(
            "lab",
            "4",
            "4",
            "ada",
            "",
            "",
            "",
            "allocation",
            RunState.OUT_OF_MEMORY,
            NOW,
            null,
            NOW,
            NOW.plusSeconds(1),
            Duration.ofSeconds(1),
            new Allocation(1, 1, 0, Memory.ofMib(100), null),
            Usage.UNKNOWN,
            CommandSignature.UNKNOWN);

    private static SubmissionRecord record(String name, int mib, int secondsAgo) {
        return new SubmissionRecord(
                name,
                "ada",
                NOW.minusSeconds(secondsAgo),
                name,
                new CommandSignature("/" + name, "", "line"),
                "",
                null,
                new ResourceAmounts(Memory.ofMib(mib), Duration.ofHours(1), 1),
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                "",
                1);
    }

    @Test
    void aRunTakesTheNameOfTheOneSubmissionThatFitsIt() {
        List<SubmissionRecord> records =
                List.of(record("earlier.sh", 100, 60), record("larger.sh", 200, 0), record("hog.sh", 100, 0));
        assertThat(IncompleteRuns.complete(List.of(UNFINISHED), records))
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.name()).isEqualTo("hog.sh");
                    assertThat(run.key()).isEqualTo(UNFINISHED.key());
                });
    }

    @Test
    void inDoubtItIsLeftOutUntilAccountingNamesIt() {
        assertThat(IncompleteRuns.complete(
                        List.of(UNFINISHED), List.of(record("a.sh", 100, 0), record("b.sh", 100, 1))))
                .isEmpty();
        assertThat(IncompleteRuns.complete(List.of(UNFINISHED), List.of())).isEmpty();
    }
}

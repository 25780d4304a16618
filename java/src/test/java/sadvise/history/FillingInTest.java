package sadvise.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.job.Memory;
import sadvise.job.Signature;
import sadvise.lab.Examples;

class FillingInTest {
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
            NOW,
            NOW.plusSeconds(1),
            Duration.ofSeconds(1),
            new Allocation(1, 1, 0, Memory.ofMib(100), null),
            Usage.UNKNOWN,
            Signature.UNKNOWN);

    private static Receipt receipt(String name, int mib, int secondsAgo) {
        return new Receipt(
                name,
                "ada",
                NOW.minusSeconds(secondsAgo),
                name,
                new Signature("/" + name, "", "line"),
                "",
                null,
                new Sizing(Memory.ofMib(mib), Duration.ofHours(1), 1),
                Sizing.NONE,
                Sizing.NONE,
                "");
    }

    @Test
    void aRunTakesTheNameOfTheOneSubmissionThatFitsIt() {
        List<Receipt> receipts =
                List.of(receipt("earlier.sh", 100, 60), receipt("larger.sh", 200, 0), receipt("hog.sh", 100, 0));
        assertThat(FillingIn.complete(List.of(UNFINISHED), receipts))
                .singleElement()
                .satisfies(run -> {
                    assertThat(run.name()).isEqualTo("hog.sh");
                    assertThat(run.key()).isEqualTo(UNFINISHED.key());
                });
    }

    @Test
    void inDoubtItIsLeftOutUntilAccountingNamesIt() {
        assertThat(FillingIn.complete(List.of(UNFINISHED), List.of(receipt("a.sh", 100, 0), receipt("b.sh", 100, 1))))
                .isEmpty();
        assertThat(FillingIn.complete(List.of(UNFINISHED), List.of())).isEmpty();
    }
}

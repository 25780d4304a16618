package sadvise.estimate.waits;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.estimate.TestRuns;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.TimeLimit;
import sadvise.lab.Examples;

class WaitFiguresTest {
    private static final Instant NOW = Examples.NOW;
    private static final SizeClass LONG = size("main", 48 * 60);
    private static final SizeClass SHORT = size("main", 60);

    private final List<PastWait> waits = new ArrayList<>();

    private static SizeClass size(String partition, int minutes) {
        return SizeClass.of(
                partition, new Allocation(1, 1, 0, null, new TimeLimit.Limited(Duration.ofMinutes(minutes))));
    }

    /** Each user submits once on each of the days, counted back from now. */
    private void add(SizeClass size, String prefix, int users, int fromDay, int toDay, int minutes) {
        for (int day = fromDay; day >= toDay; day--) {
            for (int user = 0; user < users; user++) {
                Instant at = NOW.minus(Duration.ofDays(day)).plusSeconds(600L * user);
                waits.add(PastWait.of(prefix + user, size, at, at, at.plusSeconds(60L * minutes)));
            }
        }
    }

    private WaitFigures.@Nullable Comparison compare() {
        return WaitFigures.at(NOW, waits).compare(LONG, SHORT);
    }

    @ParameterizedTest
    @CsvSource({"5, 4, true", "4, 20, false", "6, 3, false"})
    void aFigureTakesFiveUsersAndTwentyBatches(int users, int days, boolean stated) {
        add(LONG, "a", 9, 9, 1, 290);
        add(SHORT, "b", users, days, 1, 17);
        assertThat(compare()).isEqualTo(stated ? new WaitFigures.Comparison(360, 20) : null);
    }

    @Test
    void theBusiestUserCountsAsOne() {
        add(LONG, "a", 5, 4, 1, 290);
        add(SHORT, "b", 5, 4, 1, 17);
        add(SHORT, "busy", 1, 27, 1, 700);
        assertThat(compare()).isEqualTo(new WaitFigures.Comparison(360, 20));
    }

    @Test
    void waitsOlderThanFourWeeksAreForgotten() {
        add(LONG, "a", 5, 40, 29, 290);
        add(SHORT, "b", 5, 40, 29, 17);
        assertThat(WaitFigures.at(NOW, waits).isEmpty()).isTrue();
    }

    @Test
    void waitsThatOverlapOrAreShortGiveNoComparison() {
        add(LONG, "a", 5, 8, 5, 290);
        add(LONG, "a", 5, 4, 3, 3);
        add(SHORT, "b", 5, 4, 1, 17);
        assertThat(compare()).isNull();
        waits.clear();
        add(LONG, "a", 5, 4, 1, 8);
        add(SHORT, "b", 5, 4, 1, 0);
        assertThat(compare()).isNull();
    }

    @Test
    void aLargerSizeIsNeverCalledFaster() {
        add(SHORT, "a", 5, 4, 1, 290);
        add(LONG, "b", 5, 4, 1, 17);
        assertThat(WaitFigures.at(NOW, waits).compare(SHORT, LONG)).isNull();
    }

    @Test
    void aClaimThatHasLatelyFailedHereIsWithheld() {
        add(LONG, "a", 6, 29, 1, 290);
        add(SHORT, "b", 6, 29, 1, 17);
        assertThat(compare()).isNotNull();
        // Most waits still favour the short size, but in the last days the long one has started first.
        waits.clear();
        add(LONG, "a", 30, 20, 20, 290);
        add(SHORT, "b", 30, 20, 20, 17);
        add(LONG, "a", 5, 5, 1, 0);
        add(SHORT, "b", 5, 5, 1, 17);
        WaitFigures figures = WaitFigures.at(NOW, waits);
        assertThat(new WaitFigures(figures.classes(), Set.of()).compare(LONG, SHORT))
                .isNotNull();
        assertThat(figures.withheld()).containsExactly(WaitClaim.FASTER_SIZE);
        assertThat(figures.compare(LONG, SHORT)).isNull();
    }

    @Test
    void theBacktestScoresEachDayByWhatWasKnownBeforeIt() {
        add(LONG, "a", 5, 6, 2, 290);
        add(LONG, "a", 5, 1, 1, 800);
        add(SHORT, "b", 5, 6, 2, 17);
        add(SHORT, "b", 5, 1, 1, 800);
        WaitBacktest test = WaitBacktest.run(waits, Instant.MIN, NOW);
        // Four days make the figures. They hold on the fifth, and fail on the sixth, when the sizes tie.
        assertThat(test.shown(WaitClaim.WITHIN)).isEqualTo(new ClaimScore(20, 10));
        assertThat(test.shown(WaitClaim.FASTER_SIZE)).isEqualTo(new ClaimScore(10, 5));
        assertThat(test.shown(WaitClaim.WITHIN_IF_FASTER)).isEqualTo(new ClaimScore(10, 5));
        assertThat(test.shown(WaitClaim.FASTER_PARTITION)).isEqualTo(ClaimScore.NONE);
    }

    @Test
    void aQueuedJobIsComparedWithThoseThatQueued() {
        add(LONG, "a", 5, 27, 5, 0);
        assertThat(WaitFigures.at(NOW, waits).ofQueued(LONG)).isNull();
        add(LONG, "a", 5, 4, 1, 100);
        assertThat(WaitFigures.at(NOW, waits).ofQueued(LONG)).isEqualTo(new ClassWaits(LONG, 1, 1, 120));
    }

    @Test
    void aWaitRunsFromEligibleToTheFirstStartOfItsBatch() {
        Run held = new TestRuns()
                .add(1)
                .all()
                .get(0)
                .with()
                .submit(NOW)
                .eligible(NOW.plusSeconds(7200))
                .start(NOW.plusSeconds(7500))
                .build();
        assertThat(PastWait.of(List.of(held.withStart(NOW.plusSeconds(90_000)), held)))
                .extracting(PastWait::minutes)
                .containsExactly(5.0);
        assertThat(PastWait.of(List.of(held.withEligible(null), held.withStart(null), held.withStart(NOW))))
                .isEmpty();
    }
}

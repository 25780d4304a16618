package sadvise.analysis.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.estimate.Resource;
import sadvise.estimate.TestRuns;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.settings.JobSettings;

class ReplayTest {
    private static Replay replay(List<Run> log, Consumer<ReplayedJob> decisions) {
        ContextLoader loader =
                ContextLoader.withoutLimits(SiteConfig.ABSENT, UserConfig.ABSENT, List.of(), Cluster.UNKNOWN, fault -> {
                    throw new AssertionError(fault);
                });
        return Replay.of(log, run -> true, loader, JobSettings.NONE, decisions);
    }

    private static List<String> rows(List<Run> log) {
        List<String> rows = new ArrayList<>();
        replay(log, decision -> rows.add(decision.row()));
        return rows;
    }

    /** Overlapping runs of three jobs. Whatever ends after the cut-off gets its outcome from the second seed. */
    private static List<Run> log(Instant cutOff, long laterSeed) {
        Random random = new Random(1);
        Random later = new Random(laterSeed);
        TestRuns runs = new TestRuns();
        for (int i = 0; i < 400; i++) {
            runs.every(Duration.ofMinutes(random.nextInt(60)))
                    .named(List.of("align", "sort", "plot").get(random.nextInt(3)));
            int minutes = 20 + random.nextInt(100);
            int mib = 2000 + random.nextInt(3000);
            boolean open = !runs.now().plusSeconds(60L * minutes).isBefore(cutOff);
            runs.state(open && later.nextInt(3) == 0 ? RunState.OUT_OF_MEMORY : RunState.COMPLETED)
                    .memory((open ? 1000 + later.nextInt(50_000) : mib) + "M", "60G")
                    .time(Integer.toString(open ? minutes + later.nextInt(600) : minutes), "1-0")
                    .add(1);
        }
        return runs.all();
    }

    @Test
    void changingLaterJobsChangesNoEarlierDecision() {
        for (int submitted : List.of(30, 200, 350)) {
            Instant cutOff = log(Instant.MAX, 0).get(submitted).submit();
            List<String> one = rows(log(cutOff, 2));
            List<String> other = rows(log(cutOff, 3));
            assertThat(one.subList(0, submitted + 1))
                    .isEqualTo(other.subList(0, submitted + 1))
                    .anyMatch(row -> row.matches("\\d+\t\\d+\t\\d+"));
            assertThat(rows(log(cutOff, 2).subList(0, submitted + 1))).isEqualTo(one.subList(0, submitted + 1));
            assertThat(one).isNotEqualTo(other);
        }
    }

    @Test
    void theOrderOfALogDoesNotMatter() {
        List<Run> shuffled = new ArrayList<>(log(Instant.MAX, 0));
        Collections.shuffle(shuffled, new Random(4));
        assertThat(rows(shuffled)).isEqualTo(rows(log(Instant.MAX, 0)));
    }

    @Test
    void jobsSubmittedTogetherKnowNothingOfEachOther() {
        assertThat(rows(new TestRuns().memory("1G", "60G").together().add(10).all()))
                .hasSize(10)
                .allMatch(row -> row.endsWith("\t\t"));
    }

    @Test
    void anArrayIsOneSubmission() {
        Replay replay = replay(new TestRuns().add(2).array("70").add(30).all(), decision -> {});
        assertThat(replay.submissions()).isEqualTo(3);
        assertThat(replay.jobs()).isEqualTo(32);
    }

    @Test
    void countsWhatIsSavedKilledAndWarned() {
        List<ReplayedJob> decisions = new ArrayList<>();
        TestRuns runs = new TestRuns()
                .time("1:00:00", "1:30:00")
                .memory("2G", "60G")
                .add(2)
                .memory("60G", "60G")
                .state(RunState.OUT_OF_MEMORY)
                .add(2);
        ReplayTotals totals = replay(runs.all(), decisions::add).total(Resource.MEMORY);
        double second = decisions.get(1).advised().memoryPerNode().gib();
        double third = decisions.get(2).advised().memoryPerNode().gib();
        assertThat(totals)
                .usingRecursiveComparison()
                .withComparatorForType((a, b) -> Math.abs(a - b) < 1e-6 ? 0 : 1, Double.class)
                .isEqualTo(new ReplayTotals(4, 58 + 58, 58 + (second - 2) + third, 2, 1, 1, 2, 1));
    }
}

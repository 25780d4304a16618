package sadvise.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.estimate.TestRuns;
import sadvise.estimate.waits.ClassWaits;
import sadvise.estimate.waits.PastWait;
import sadvise.estimate.waits.WaitFigures;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.lab.ManualClock;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.system.BackgroundTasks;

class SiteWaitsTest {
    private final ManualClock clock = new ManualClock();
    private final HostCounters counters = new HostCounters();
    private final RunTable table = new RunTable("");

    private List<Run> runs(int minutes) {
        Run model = new TestRuns().add(1).all().get(0);
        return IntStream.range(0, 60)
                .mapToObj(i -> {
                    Instant eligible = clock.instant().minus(Duration.ofHours(10 + i / 2));
                    return model.with()
                            .rawId("" + i)
                            .user("user" + i / 2 % 5)
                            .submit(eligible.minus(Duration.ofDays(1)))
                            .eligible(eligible)
                            .start(eligible.plusSeconds(60L * (i % 2 == 0 ? minutes : 500)))
                            .build();
                })
                .toList();
    }

    @Test
    void figuresComeFromTheStoreEachHourWhileItIsCurrent(@TempDir Path directory) throws InputException {
        try (Store store = new Store(new SqliteFile(directory), clock, line -> {});
                BackgroundTasks background = new BackgroundTasks(line -> {})) {
            SiteWaits waits = new SiteWaits(new HostServices(
                    new SlurmCommands(Map.of()), store, "", background, clock, line -> {}, counters, false));
            List<Run> runs = runs(17);
            store.write(table.put(runs));
            waits.refreshIfDue();
            assertThat(waits.current().isEmpty())
                    .as("before the site's accounting has been read")
                    .isTrue();

            store.write(table.markRead("", clock.instant()));
            waits.refreshIfDue();
            assertThat(waits.current().classes())
                    .isEqualTo(
                            WaitFigures.at(clock.instant(), PastWait.of(runs)).classes())
                    .extracting(ClassWaits::within)
                    .containsExactly(20);

            store.write(table.put(runs(4)));
            waits.refreshIfDue();
            assertThat(waits.current().classes()).extracting(ClassWaits::within).containsExactly(20);
            clock.advance(Duration.ofHours(1));
            waits.refreshIfDue();
            assertThat(waits.current().classes()).extracting(ClassWaits::within).containsExactly(5);

            counters.jobsHidden.set(true);
            assertThat(waits.current().isEmpty()).isTrue();
            counters.jobsHidden.set(false);
            clock.advance(Duration.ofDays(1));
            waits.refreshIfDue();
            assertThat(waits.current().isEmpty()).isTrue();
        }
    }
}

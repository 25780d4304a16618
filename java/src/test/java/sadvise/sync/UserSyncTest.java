package sadvise.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.system.BackgroundTasks;

/** When one user's accounting is read from the real Slurm, on a clock that the test moves. */
class UserSyncTest {
    @TempDir
    Path directory;

    private final AtomicLong nanos = new AtomicLong();
    private Login login;
    private HostServices services;
    private UserSync sync;

    @BeforeEach
    void readOnce() {
        login = PrivateSlurm.shared().login();
        login.intercept("sacct", "[ -e " + login.home() + "/down ] && exit 1\nexec $real \"$@\"");
        HostCounters counters = new HostCounters();
        services = new HostServices(
                new SlurmCommands(login.environment()).observed(counters::recordCommand),
                new Store(new SqliteFile(directory), Clock.systemUTC(), line -> {}),
                "",
                new BackgroundTasks(line -> {}),
                Clock.systemUTC(),
                line -> {},
                counters,
                false);
        UserHistoryCache history =
                new UserHistoryCache("daemon", services, Cluster.UNKNOWN::accounting, () -> 100, () -> {});
        RateLimiter shared = new RateLimiter(20, Duration.ofSeconds(1), nanos::get);
        sync = new UserSync(history, services, () -> SiteConfig.ABSENT, shared, EarlySacctRead.NONE, nanos::get);
        sync.pendingFirstRead().ifPresent(read -> read.done().join());
    }

    @AfterEach
    void stop() {
        services.background().close();
        services.store().close();
        login.close();
    }

    private void pass(int seconds) {
        nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
    }

    private long calls() {
        return services.counters().sacctCalls.sum();
    }

    @Test
    void aLoopGetsThreeReadsAndThenQueuesOneThatNobodyWaitsFor() {
        for (int read = 2; read <= 3; read++) {
            UserSync.Refresh refresh = sync.request(true).orElseThrow();
            assertThat(refresh.started()).isTrue();
            refresh.done().join();
        }
        UserSync.Refresh queued = sync.request(true).orElseThrow();
        assertThat(queued.started()).isFalse();
        assertThat(sync.request(true).orElseThrow().done()).isSameAs(queued.done());
        assertThat(calls()).isEqualTo(3);
    }

    @Test
    void onlyAWatchedSubmissionOutsideALoopAlsoGetsTheShortReadForKills() {
        pass(30);
        sync.request(false).orElseThrow().done().join();
        assertThat(calls()).isEqualTo(2);
        pass(30);
        sync.request(true).orElseThrow().done().join();
        Shell.await("the short read has been made too", () -> calls() == 4);
    }

    @Test
    void historyIsStaleAfterAMinuteUnlessTheWholeSiteIsBeingRead() {
        pass(59);
        assertThat(sync.isStale(false)).isFalse();
        pass(1);
        assertThat(sync.isStale(false)).isTrue();
        assertThat(sync.isStale(true)).isFalse();
    }

    @Test
    void afterAFailureTheNextReadIsMadeButNotWaitedFor() {
        login.write("down", "");
        assertThat(sync.request(false).orElseThrow().done()).failsWithin(Duration.ofMinutes(1));
        assertThat(sync.isStale(true)).isTrue();
        login.run("rm down").ok();
        UserSync.Refresh next = sync.request(false).orElseThrow();
        assertThat(next.started()).isFalse();
        assertThat(next.done().join()).isTrue();
        assertThat(sync.isStale(true)).isFalse();
    }
}

package sadvise.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterCache;
import sadvise.history.Allocation;
import sadvise.history.JobSize;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.lab.Examples;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.EarlySacctRead;
import sadvise.sync.HostCounters;
import sadvise.sync.HostServices;
import sadvise.sync.UserHistoryCache;
import sadvise.system.BackgroundTasks;

/** The bound on what the service holds in memory. Accounting is out of reach, so only what a test adds is held. */
class UserSessionsTest {
    private static final int MOST_RUNS = 250;
    private static final CommandSignature UNSIGNED = new CommandSignature("", "", "");

    @TempDir
    Path directory;

    private HostServices services;
    private UserSessions clients;

    @BeforeEach
    void start() throws InputException {
        Clock clock = Clock.systemUTC();
        services = new HostServices(
                new SlurmCommands(Map.of("SLURM_CONF", "/nonexistent", "PATH", "/nonexistent")),
                new Store(new SqliteFile(directory), clock, line -> {}),
                "",
                new BackgroundTasks(line -> {}),
                clock,
                line -> {},
                new HostCounters(),
                false);
        SiteConfig site = SiteConfig.parse(
                "site.toml", "cluster = \"" + Path.of("config/cluster.toml").toAbsolutePath() + "\"");
        clients = new UserSessions(services, () -> site, new ClusterCache(services), EarlySacctRead.NONE, MOST_RUNS);
    }

    @AfterEach
    void stop() {
        services.background().close();
        services.store().close();
    }

    @Test
    void aHistoryBeingLoadedPushesOutTheLongestIdleWhoComesBackWhole() {
        List.of("ann", "bob", "cy").forEach(user -> store(runs(user, 0, 100)));
        load("ann");
        load("bob");
        load("ann");
        load("cy");
        assertThat(held()).containsExactly("ann", "cy");
        assertThat(load("bob").size()).isEqualTo(100);
    }

    @Test
    void soDoRunsThatArriveLaterButNotThoseReadAgain() {
        store(runs("ann", 0, 100));
        store(runs("bob", 0, 100));
        load("ann");
        UserHistoryCache bob = load("bob");
        bob.add(runs("bob", 0, 150));
        bob.add(runs("bob", 0, 150));
        assertThat(held()).containsExactly("ann", "bob");
        bob.add(runs("bob", 150, 151));
        assertThat(held()).containsExactly("bob");
    }

    @Test
    void aSubmissionCountsOnceWhetherStoredNewOrFromAnotherNode() {
        services.store().write(new SubmissionTable("").put(record("stored")));
        UserHistoryCache historyCache = load("ann");
        historyCache.add(record("new"));
        historyCache.add(record("new"));
        historyCache.addStored(record("stored"));
        historyCache.addStored(record("elsewhere"));
        historyCache.add(List.of());
        assertThat(historyCache.size()).isEqualTo(3);
    }

    private void store(List<Run> runs) {
        services.store().write(new RunTable("").put(runs));
    }

    private UserHistoryCache load(String user) {
        UserHistoryCache historyCache = clients.of(user).historyCache();
        assertThat(historyCache.hasStoredRuns()).isTrue();
        return historyCache;
    }

    private List<String> held() {
        return clients.historyCaches().stream().map(UserHistoryCache::user).toList();
    }

    private static SubmissionRecord record(String ticket) {
        return new SubmissionRecord(
                ticket, "ann", Examples.NOW, "align", UNSIGNED, "", null, JobSize.NONE, JobSize.NONE, JobSize.NONE, "");
    }

    private static List<Run> runs(String user, int from, int to) {
        return IntStream.range(from, to).mapToObj(number -> run(user, number)).toList();
    }

    private static Run run(String user, int number) {
        String id = Integer.toString(1000 * user.charAt(0) + number);
        Instant start = Examples.NOW.plusSeconds(60L * number);
        Duration elapsed = Duration.ofSeconds(30);
        return new Run(
                "lab",
                id,
                id,
                user,
                "lab",
                "compute",
                "normal",
                "align",
                RunState.COMPLETED,
                start,
                start,
                start.plus(elapsed),
                elapsed,
                new Allocation(1, 1, 0, null, null),
                Usage.UNKNOWN,
                UNSIGNED);
    }
}

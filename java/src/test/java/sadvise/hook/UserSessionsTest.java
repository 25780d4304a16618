package sadvise.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterCache;
import sadvise.history.Allocation;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.lab.Examples;
import sadvise.lab.ManualClock;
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
    private static final int MAX_RUNS = 250;
    private static final CommandSignature UNSIGNED = new CommandSignature("", "", "");

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock();
    private HostServices services;
    private UserSessions sessions;

    @BeforeEach
    void start() throws InputException {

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
        sessions = new UserSessions(services, () -> site, new ClusterCache(services), EarlySacctRead.NONE, MAX_RUNS);
    }

    @AfterEach
    void stop() {
        services.background().close();
        services.store().close();
    }

    @Test
    void loadingAHistoryEvictsTheLongestIdleUserWhoIsLaterReloadedInFull() {
        List.of("ann", "bob", "cy").forEach(user -> store(runs(user, 0, 100)));
        load("ann");
        load("bob");
        load("ann");
        load("cy");
        assertThat(held()).containsExactly("ann", "cy");
        assertThat(load("bob").size()).isEqualTo(100);
    }

    @Test
    void newRunsCountTowardsTheLimitButRunsReadAgainDoNot() {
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

    @Test
    void eightLongHistoriesThatLoadAtOnceShareTheMemoryAndNoneIsEvicted() {
        List<String> users = List.of("ann", "bob", "cy", "di", "ed", "flo", "gus", "hal");
        users.forEach(user -> store(runs(user, 0, 100)));
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        CompletableFuture<Boolean> holding = services.store().tryWrite(sql -> released.join());
        List<UserHistoryCache> histories =
                users.stream().map(user -> sessions.of(user).historyCache()).toList();
        released.complete(true);
        assertThat(holding.join()).isTrue();

        assertThat(histories)
                .allMatch(UserHistoryCache::hasStoredRuns)
                .allMatch(history -> history.size() >= MAX_RUNS / 9);
        assertThat(held()).isEqualTo(users);

        clock.advance(Duration.ofMinutes(6));
        sessions.trim();
        assertThat(load("ann").size()).isEqualTo(100);
    }

    private void store(List<Run> runs) {
        services.store().write(new RunTable("").put(runs));
    }

    /** Loads a history after every other user has gone idle. */
    private UserHistoryCache load(String user) {
        clock.advance(Duration.ofMinutes(6));
        UserHistoryCache historyCache = sessions.of(user).historyCache();
        assertThat(historyCache.hasStoredRuns()).isTrue();
        return historyCache;
    }

    private List<String> held() {
        return sessions.historyCaches().stream().map(UserHistoryCache::user).toList();
    }

    private static SubmissionRecord record(String ticket) {
        return new SubmissionRecord(
                ticket,
                "ann",
                Examples.NOW,
                "align",
                UNSIGNED,
                "",
                null,
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                ResourceAmounts.NONE,
                "",
                1);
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
                null,
                start,
                start.plus(elapsed),
                elapsed,
                new Allocation(1, 1, 0, null, null),
                Usage.UNKNOWN,
                UNSIGNED);
    }
}

package sadvise.service;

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
import sadvise.history.Allocation;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Sizing;
import sadvise.history.Usage;
import sadvise.job.InputException;
import sadvise.job.Signature;
import sadvise.lab.Examples;
import sadvise.slurm.Slurm;
import sadvise.store.Receipts;
import sadvise.store.Runs;
import sadvise.store.SqliteFile;
import sadvise.store.Store;

/** The bound on what the service holds in memory. Accounting is out of reach, so only what a test adds is held. */
class ClientsTest {
    private static final int MOST_RUNS = 250;
    private static final Signature UNSIGNED = new Signature("", "", "");

    @TempDir
    Path folder;

    private Surroundings around;
    private Clients clients;

    @BeforeEach
    void start() throws InputException {
        Clock clock = Clock.systemUTC();
        around = new Surroundings(
                new Slurm(Map.of("SLURM_CONF", "/nonexistent", "PATH", "/nonexistent")),
                new Store(new SqliteFile(folder), clock, line -> {}),
                "",
                new Background(line -> {}),
                clock,
                line -> {},
                new Meter(),
                false);
        SiteConfig site = SiteConfig.parse(
                "site.toml", "cluster = \"" + Path.of("config/cluster.toml").toAbsolutePath() + "\"");
        clients = new Clients(around, () -> site, new ClusterSource(around), HeadStart.NONE, MOST_RUNS);
    }

    @AfterEach
    void stop() {
        around.background().close();
        around.store().close();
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
        load("bob");
        clients.add(runs("bob", 0, 150));
        clients.add(runs("bob", 0, 150));
        assertThat(held()).containsExactly("ann", "bob");
        clients.add(runs("bob", 150, 151));
        assertThat(held()).containsExactly("bob");
    }

    @Test
    void aSubmissionCountsOnceWhetherStoredNewOrFromAnotherNode() {
        around.store().write(new Receipts("").put(receipt("stored")));
        Dossier dossier = load("ann");
        dossier.add(receipt("new"));
        dossier.add(receipt("new"));
        dossier.learn(receipt("stored"));
        dossier.learn(receipt("elsewhere"));
        dossier.add(List.of());
        assertThat(dossier.size()).isEqualTo(3);
    }

    private void store(List<Run> runs) {
        around.store().write(new Runs("").put(runs));
    }

    private Dossier load(String user) {
        Dossier dossier = clients.of(user).dossier();
        assertThat(dossier.hasStoredRuns()).isTrue();
        return dossier;
    }

    private List<String> held() {
        return clients.dossiers().stream().map(Dossier::user).toList();
    }

    private static Receipt receipt(String ticket) {
        return new Receipt(
                ticket, "ann", Examples.NOW, "align", UNSIGNED, "", null, Sizing.NONE, Sizing.NONE, Sizing.NONE, "");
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

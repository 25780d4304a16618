package sadvise.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.SiteConfig;
import sadvise.engine.AdviceCuts;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.RecordedCut;
import sadvise.history.ResourceAmounts;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.store.Store;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.SqliteFile;

/** The record of advice that {@code check}, {@code fix} and {@code job} give. */
class GuardQueriesTest {
    private final TestRuns runs = new TestRuns().memory("2G", "60G").add(8);
    private Store store;
    private QueryContext context;

    @BeforeEach
    void open(@TempDir Path directory) {
        Clock clock = Clock.fixed(runs.now(), ZoneOffset.UTC);
        store = new Store(new SqliteFile(directory), clock, line -> {});
        context = new QueryContext("user", false, store, "", SiteConfig.ABSENT, clock, null);
    }

    @AfterEach
    void close() {
        store.close();
    }

    private static GuardQueries.RecordAdvice cutTo8G(long originalMib) {
        return new GuardQueries.RecordAdvice(
                "align",
                CommandSignature.UNKNOWN,
                new ResourceAmounts(Memory.ofGib(60), null, 1),
                new ResourceAmounts(Memory.ofGib(8), null, null),
                List.of(new RecordedCut(AdviceCuts.nameKey("align"), "", RecordedCut.Kind.MEM, 8192, originalMib)));
    }

    @Test
    void itIsOneRecordThatIsNoJobInFlightAndEarnsAnApologyIfItsCutKills() throws InputException {
        cutTo8G(61_440).answer(context);
        cutTo8G(61_440).answer(context);
        List<SubmissionRecord> records =
                store.read(new SubmissionTable("").of("user", 10)).join();
        assertThat(records).hasSize(1);

        UserHistory history = runs.history();
        history.add(records.get(0));
        assertThat(history.hasSimilarInFlight(runs.submission())).isFalse();
        history.add(runs.memory("8G", "8G").state(RunState.OUT_OF_MEMORY).next());
        assertThat(history.badCuts())
                .singleElement()
                .extracting(BadCut::message)
                .asString()
                .contains("which sadvise had advised", "you first asked for 60G");
    }

    @Test
    void aRaiseCannotBePassedOffAsACut() {
        assertThatThrownBy(() -> cutTo8G(100).answer(context)).hasMessageContaining("it is no cut");
    }
}

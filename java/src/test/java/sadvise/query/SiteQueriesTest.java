package sadvise.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.SiteConfig;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.store.Store;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.SqliteFile;

class SiteQueriesTest {
    private static final Instant NOW = Instant.parse("2025-03-01T08:00:00Z");

    @TempDir
    Path directory;

    @Test
    void givesAdminsAloneEveryRecordInPages() throws InputException {
        try (Store store = new Store(new SqliteFile(directory), Clock.fixed(NOW, ZoneOffset.UTC), line -> {})) {
            SiteConfig site = SiteConfig.load(directory.resolve("none.toml"));
            QueryContext admin =
                    new QueryContext("root", true, store, "", site, Clock.fixed(NOW, ZoneOffset.UTC), null);
            QueryContext user =
                    new QueryContext("finn", false, store, "", site, Clock.fixed(NOW, ZoneOffset.UTC), null);
            admin.await(store.tryWrite(sql -> {
                for (int i = 0; i < 1200; i++) {
                    new SubmissionTable("")
                            .put(record("erin", i, new ResourceAmounts(null, null, 2)))
                            .run(sql);
                }
                new SubmissionTable("")
                        .put(record("finn", 0, ResourceAmounts.NONE))
                        .run(sql);
            }));
            assertThat(ask(new SiteQueries.AdvisedUsers(Instant.EPOCH), admin)).containsExactly("erin");
            assertThat(ask(new SiteQueries.AdvisedUsers(NOW.plusSeconds(1)), admin))
                    .isEmpty();
            assertThat(ask(new SiteQueries.SubmissionsOf("erin", 0), admin)).hasSize(1000);
            assertThat(ask(new SiteQueries.SubmissionsOf("erin", 1000), admin))
                    .hasSize(200)
                    .first()
                    .extracting(SubmissionRecord::ticket)
                    .isEqualTo("t1000");
            assertThatThrownBy(() -> ask(new SiteQueries.AdvisedUsers(Instant.EPOCH), user))
                    .hasMessageContaining("only the site's admins");
            assertThatThrownBy(() -> ask(new SiteQueries.SubmissionsOf("erin", 0), user))
                    .hasMessageContaining("only the site's admins");
        }
    }

    private static <A> A ask(Query<A> query, QueryContext visit) throws InputException {
        return QueryJson.read(QueryJson.answer(QueryJson.of(query), visit), query);
    }

    private static SubmissionRecord record(String user, int age, ResourceAmounts advised) {
        return new SubmissionRecord(
                "t" + age,
                user,
                NOW.minusSeconds(age),
                "align",
                CommandSignature.UNKNOWN,
                "",
                null,
                ResourceAmounts.NONE,
                advised,
                ResourceAmounts.NONE,
                "",
                1);
    }
}

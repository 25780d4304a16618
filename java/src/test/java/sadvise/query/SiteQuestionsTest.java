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
import sadvise.history.Receipt;
import sadvise.history.Sizing;
import sadvise.job.InputException;
import sadvise.job.Signature;
import sadvise.store.Receipts;
import sadvise.store.SqliteFile;
import sadvise.store.Store;

class SiteQuestionsTest {
    private static final Instant NOW = Instant.parse("2025-03-01T08:00:00Z");

    @TempDir
    Path folder;

    @Test
    void givesAdminsAloneEveryReceiptInPages() throws InputException {
        try (Store store = new Store(new SqliteFile(folder), Clock.fixed(NOW, ZoneOffset.UTC), line -> {})) {
            SiteConfig site = SiteConfig.load(folder.resolve("none.toml"));
            Visit admin = new Visit("root", true, store, "", site, Clock.fixed(NOW, ZoneOffset.UTC), null);
            Visit user = new Visit("finn", false, store, "", site, Clock.fixed(NOW, ZoneOffset.UTC), null);
            admin.await(store.tryWrite(sql -> {
                for (int i = 0; i < 1200; i++) {
                    new Receipts("")
                            .put(receipt("erin", i, new Sizing(null, null, 2)))
                            .run(sql);
                }
                new Receipts("").put(receipt("finn", 0, Sizing.NONE)).run(sql);
            }));
            assertThat(ask(new SiteQuestions.AdvisedUsers(Instant.EPOCH), admin).users())
                    .containsExactly("erin");
            assertThat(ask(new SiteQuestions.AdvisedUsers(NOW.plusSeconds(1)), admin)
                            .users())
                    .isEmpty();
            assertThat(ask(new SiteQuestions.ReceiptsOf("erin", 0), admin).receipts())
                    .hasSize(1000);
            assertThat(ask(new SiteQuestions.ReceiptsOf("erin", 1000), admin).receipts())
                    .hasSize(200)
                    .first()
                    .extracting(Receipt::ticket)
                    .isEqualTo("t1000");
            assertThatThrownBy(() -> ask(new SiteQuestions.AdvisedUsers(Instant.EPOCH), user))
                    .hasMessageContaining("only the site's admins");
            assertThatThrownBy(() -> ask(new SiteQuestions.ReceiptsOf("erin", 0), user))
                    .hasMessageContaining("only the site's admins");
        }
    }

    private static <A> A ask(Question<A> question, Visit visit) throws InputException {
        return QueryJson.read(QueryJson.answer(QueryJson.of(question), visit), question);
    }

    private static Receipt receipt(String user, int age, Sizing advised) {
        return new Receipt(
                "t" + age,
                user,
                NOW.minusSeconds(age),
                "align",
                Signature.UNKNOWN,
                "",
                null,
                Sizing.NONE,
                advised,
                Sizing.NONE,
                "");
    }
}

package sadvise.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.SiteConfig;
import sadvise.config.StoreConfig;
import sadvise.lab.PrivateSlurm;
import sadvise.query.Visit;
import sadvise.store.MariaDb;
import sadvise.store.Store;

/** The service's store in a real MariaDB. */
class StoreCheckTest {
    private final String url = PrivateSlurm.shared().newDatabase();

    @TempDir
    Path folder;

    private Diagnosis examine(MariaDb database) {
        try (Store store = new Store(database, Clock.systemUTC(), line -> {})) {
            Visit visit = new Visit("ada", false, store, "", SiteConfig.ABSENT, Clock.systemUTC(), null);
            return StoreCheck.ofService(
                            question -> question.answer(visit), new StoreConfig(folder, database, Duration.ofDays(1)))
                    .get(0);
        }
    }

    @Test
    void aSoundDatabaseNeedsNothing() {
        assertThat(examine(new MariaDb(url, "root", null)).grade()).isEqualTo(Diagnosis.Grade.OK);
    }

    @Test
    void aDatabaseThatWasNeverMadeIsNotBlamedOnTheFolder() {
        Diagnosis found = examine(new MariaDb(url.replaceFirst("(//[^/]*/)\\w+", "$1never_made"), "root", null));

        assertThat(found.text()).contains("never_made");
        assertThat(found.cure()).contains("MariaDB runs and has the database").doesNotContain(folder.toString());
    }

    @Test
    void aMissingPasswordFileIsNamed() {
        Diagnosis found = examine(new MariaDb(url, "root", folder.resolve("password")));

        assertThat(found.text()).contains(folder + "/password");
        assertThat(found.cure()).contains("password_file");
    }
}

package sadvise.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.config.SiteConfig;
import sadvise.config.StoreConfig;
import sadvise.job.InputException;
import sadvise.lab.PrivateSlurm;
import sadvise.query.Query;
import sadvise.query.QueryContext;
import sadvise.store.Store;
import sadvise.store.sql.MariaDb;

/** The service's store in a real MariaDB. */
class StoreCheckTest {
    private final String url = PrivateSlurm.shared().newDatabase();

    @TempDir
    Path directory;

    private CheckResult examine(MariaDb database) {
        return examineAll(database).get(0);
    }

    private List<CheckResult> examineAll(MariaDb database) {
        try (Store store = new Store(database, Clock.systemUTC(), line -> {})) {
            QueryContext visit = new QueryContext("ada", false, store, "", SiteConfig.ABSENT, Clock.systemUTC(), null);
            Doctor.StoreAccess records = new Doctor.StoreAccess() {
                @Override
                public <A> A ask(Query<A> question) throws InputException {
                    return question.answer(visit);
                }
            };
            return StoreCheck.ofService(records, new StoreConfig(directory, database, Duration.ofDays(1)));
        }
    }

    @Test
    void aSoundDatabaseNeedsNothing() {
        assertThat(examine(new MariaDb(url, "root", null)).grade()).isEqualTo(CheckResult.Grade.OK);
    }

    @Test
    void aDatabaseThatWasNeverMadeIsNotBlamedOnTheDirectory() {
        CheckResult found = examine(new MariaDb(url.replaceFirst("(//[^/]*/)\\w+", "$1never_made"), "root", null));

        assertThat(found.text()).contains("never_made");
        assertThat(found.remedy()).contains("CREATE DATABASE").doesNotContain(directory.toString());
    }

    @Test
    void aMissingPasswordFileIsNamed() {
        CheckResult found = examine(new MariaDb(url, "root", directory.resolve("password")));

        assertThat(found.text()).contains(directory + "/password: no such file");
        assertThat(found.remedy()).contains("Put the password in that file");
    }

    @Test
    void aServerThatIsDownIsNotBlamedOnThePassword() throws IOException {
        int closed;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = free.getLocalPort();
        }
        assertThat(examine(new MariaDb("jdbc:mariadb://127.0.0.1:" + closed + "/sadvise", "root", null))
                        .remedy())
                .startsWith("See that MariaDB runs");
    }

    @Test
    void aPasswordThatAnyoneCanReadIsWarnedOf() throws IOException {
        Path password = Files.createFile(directory.resolve("password"));
        Files.setPosixFilePermissions(password, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(examineAll(new MariaDb(url, "root", password)))
                .anyMatch(found -> found.text().startsWith("everyone can read"));
        Files.setPosixFilePermissions(password, PosixFilePermissions.fromString("rw-------"));
        assertThat(examineAll(new MariaDb(url, "root", password))).noneMatch(CheckResult::needsAction);
    }
}

package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;

/** A personal host beside a store that it cannot use, with real submissions. */
@Alone
class PersonalStoreFaultsTest {
    private static final String SBATCH = "sbatch --hold --mem=128G --wrap=true";

    private final Login user = PrivateSlurm.shared().login().withPlugin();

    @AfterEach
    void logOut() {
        user.close();
    }

    @Test
    void aCorruptStoreIsKept() {
        user.write("state/sadvise/store.db", "damaged ".repeat(999));
        assertAdvisedAndStoreKept();
    }

    @Test
    void aStoreFromANewerVersionIsKept() throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection("jdbc:sqlite:" + user.write("state/sadvise/store.db", ""));
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA user_version = 999");
        }
        assertAdvisedAndStoreKept();
    }

    /** Needs root, to mount. The mount is private to the command and the host that it starts. */
    @ParameterizedTest
    @ValueSource(strings = {"ro", "size=4k"})
    void aReadOnlyOrFullStateFolderStillGetsAdvice(String mountOption) {
        assertAdvised("unshare --mount sh -c "
                + Shell.quote("mkdir -p state && mount -t tmpfs -o " + mountOption
                        + " none state && ! head -c 9k /dev/zero 2>/dev/null >state/filler && " + SBATCH));
    }

    private void assertAdvisedAndStoreKept() {
        String before = user.run("cksum <state/sadvise/store.db").ok();
        assertAdvised(SBATCH);
        assertThat(user.run("cksum state/sadvise/store.db*").ok()).contains(before);
    }

    private void assertAdvised(String command) {
        assertThat(user.showJob(Login.jobId(user.submitUntil(command, "--mem=123G"))))
                .containsEntry("MinMemoryNode", "128G");
    }
}

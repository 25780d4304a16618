package sadvise.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.PrivateSlurm;
import sadvise.store.sql.Database;
import sadvise.store.sql.MariaDb;
import sadvise.store.sql.Schema;
import sadvise.store.sql.SqlConnection;
import sadvise.store.sql.SqlDialect;
import sadvise.store.sql.SqliteFile;

class MariaDbStoreTest extends StoreContract {
    private final String url = PrivateSlurm.shared().newDatabase();

    @Override
    Database database() {
        return new MariaDb(url, "root", null);
    }

    @Override
    SqlConnection connect() throws SQLException {
        return new SqlConnection(DriverManager.getConnection(url, "root", ""), SqlDialect.MARIADB);
    }

    @Test
    void aMigrationThatWasCutShortIsCarriedOn() throws SQLException {
        try (SqlConnection sql = connect()) {
            Schema.migrate(sql, Schema.CURRENT);
            new SubmissionTable("").put(RECORD).run(sql);
            sql.execute("DROP TABLE waivers");
            sql.execute("DELETE FROM versions WHERE version > 1");
        }
        try (Store store = open()) {
            assertThat(store.read(AuditTables.overrides("", NOW)).join()).isEmpty();
            assertThat(store.read(new SubmissionTable("").of("ada", 10)).join()).containsExactly(RECORD);
        }
    }

    @Test
    void anSqliteStoreMovesOverWhole(@TempDir Path directory) throws SQLException, IOException {
        try (Store store = new Store(new SqliteFile(directory), Clock.systemUTC(), log::add)) {
            store.write(new RunTable("").put(List.of(RUN)));
            store.write(new SubmissionTable("").put(RECORD));
            IntStream.range(0, 2_500)
                    .forEach(i -> store.write(new NoticeTable("ada").put(new NoticeTable.Notice("n" + i, NOW, i))));
        }
        assertThat(StoreCopy.copy(new SqliteFile(directory), database())).isEqualTo(2_502);
        try (Store store = open()) {
            assertThat(store.read(new RunTable("").of("ada", 10)).join()).containsExactly(RUN);
            assertThat(store.read(new SubmissionTable("").of("ada", 10)).join()).containsExactly(RECORD);
            assertThat(store.read(new NoticeTable("ada").newest(9_999)).join()).hasSize(2_500);
        }
    }
}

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

class MariaDbStoreTest extends StoreContract {
    private final String url = PrivateSlurm.shared().newDatabase();

    @Override
    Database database() {
        return new MariaDb(url, "root", null);
    }

    @Override
    Sql connect() throws SQLException {
        return new Sql(DriverManager.getConnection(url, "root", ""), Dialect.MARIADB);
    }

    @Test
    void aMigrationThatWasCutShortIsCarriedOn() throws SQLException {
        try (Sql sql = connect()) {
            Schema.migrate(sql, Schema.CURRENT);
            new Receipts("").put(RECEIPT).run(sql);
            sql.execute("DROP TABLE waivers");
            sql.execute("DELETE FROM versions WHERE version > 1");
        }
        try (Store store = open()) {
            assertThat(store.read(Ledger.waivers("", NOW)).join()).isEmpty();
            assertThat(store.read(new Receipts("").of("ada", 10)).join()).containsExactly(RECEIPT);
        }
    }

    @Test
    void anSqliteStoreMovesOverWhole(@TempDir Path folder) throws SQLException, IOException {
        try (Store store = new Store(new SqliteFile(folder), Clock.systemUTC(), log::add)) {
            store.write(new Runs("").put(List.of(RUN)));
            store.write(new Receipts("").put(RECEIPT));
            IntStream.range(0, 2_500)
                    .forEach(i -> store.write(new Notices("ada").put(new Notices.Notice("n" + i, NOW, i))));
        }
        assertThat(Transfer.copy(new SqliteFile(folder), database())).isEqualTo(2_502);
        try (Store store = open()) {
            assertThat(store.read(new Runs("").of("ada", 10)).join()).containsExactly(RUN);
            assertThat(store.read(new Receipts("").of("ada", 10)).join()).containsExactly(RECEIPT);
            assertThat(store.read(new Notices("ada").newest(9_999)).join()).hasSize(2_500);
        }
    }
}

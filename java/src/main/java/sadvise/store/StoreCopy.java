package sadvise.store;

import java.io.IOException;
import java.sql.SQLException;
import sadvise.store.sql.Database;
import sadvise.store.sql.ResultRow;
import sadvise.store.sql.Schema;
import sadvise.store.sql.SqlConnection;

/** Copies every table of one store into another. It can be run again after a failure. */
public final class StoreCopy {
    private StoreCopy() {}

    /** Gives the number of rows copied. The source is left as it is. */
    public static long copy(Database from, Database to) throws SQLException, IOException {
        try (SqlConnection source = from.open();
                SqlConnection target = to.open()) {
            long rows = 0;
            for (String table : Schema.TABLES) {
                long copied = source.copyTable(table, target);
                long present = target.list("SELECT COUNT(*) FROM " + table, ResultRow::count)
                        .get(0);
                if (present < copied) {
                    throw new SQLException("only " + present + " of the " + copied + " rows of " + table + " arrived");
                }
                rows += copied;
            }
            return rows;
        }
    }
}

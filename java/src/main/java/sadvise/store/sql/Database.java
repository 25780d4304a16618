package sadvise.store.sql;

import java.io.IOException;
import java.sql.SQLException;

/** Where a store is kept. */
public sealed interface Database permits SqliteFile, MariaDb {
    /** Connects, and brings the schema up to date. */
    SqlConnection open() throws SQLException, IOException;

    /** Where it is, for people; never with a password. */
    String describe();
}

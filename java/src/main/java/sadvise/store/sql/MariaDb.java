package sadvise.store.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import sadvise.system.TextFile;

/**
 * A MariaDB database, which several login nodes can share.
 *
 * @param passwordFile read at each connection; the site config itself is readable by all
 */
public record MariaDb(String url, String user, @Nullable Path passwordFile) implements Database {
    @Override
    public SqlConnection open() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("user", user);
        settings.setProperty("password", password());
        settings.setProperty("connectTimeout", "2000");
        settings.setProperty("socketTimeout", "60000");
        // Without strict mode, an overlong name is cut short and does not hold up the writes behind it.
        settings.setProperty("sessionVariables", "sql_mode='',innodb_lock_wait_timeout=10");
        settings.setProperty("transactionIsolation", "READ-COMMITTED");
        System.setProperty("mariadb.logging.disable", "true");
        SqlConnection sql = new SqlConnection(Driver.connect(Configuration.parse(url, settings)), SqlDialect.MARIADB);
        try {
            if (Schema.needsMigration(sql, describe())) {
                // Held until released, or until the connection ends.
                sql.list("SELECT GET_LOCK(CONCAT(DATABASE(), ' schema'), 30)", ResultRow::count);
                Schema.migrate(sql, Schema.CURRENT);
                sql.list("SELECT RELEASE_LOCK(CONCAT(DATABASE(), ' schema'))", ResultRow::count);
            }
            return sql;
        } catch (SQLException e) {
            sql.close();
            throw e;
        }
    }

    @Override
    public String describe() {
        return url.replaceFirst("\\?.*", "");
    }

    private String password() throws SQLException {
        try {
            return passwordFile == null ? "" : Files.readString(passwordFile).strip();
        } catch (IOException e) {
            throw new SQLException("cannot read the password_file " + passwordFile + ": " + TextFile.cause(e), e);
        }
    }
}

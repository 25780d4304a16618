package sadvise.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sadvise.settings.SettingParsers;
import sadvise.store.sql.Database;
import sadvise.store.sql.MariaDb;
import sadvise.store.sql.SqliteFile;

/**
 * Where the site's service keeps its records.
 *
 * @param directory the directory of its SQLite file and its spool
 * @param shared the MariaDB to use in place of that file
 * @param retention how long runs, submissions and audit entries are kept
 */
public record StoreConfig(Path directory, @Nullable MariaDb shared, Duration retention) {
    static final StoreConfig USUAL = new StoreConfig(Path.of("/var/lib/sadvise"), null, Duration.ofDays(365));

    static StoreConfig read(TomlTableReader table) {
        String url = table.get("url", StoreConfig::url);
        String user = table.get("user", name -> name, "sadvise");
        Path passwordFile = table.get("password_file", TomlTableReader::path);
        return new StoreConfig(
                table.get("directory", TomlTableReader::path, USUAL.directory),
                url == null ? null : new MariaDb(url, user, passwordFile),
                table.get("retention", SettingParsers::days, USUAL.retention));
    }

    public boolean isShared() {
        return shared != null;
    }

    public Database database() {
        return shared != null ? shared : new SqliteFile(directory);
    }

    private static String url(String text) {
        if (!text.matches("jdbc:mariadb:.*//.+/\\w+.*")) {
            throw new IllegalArgumentException("must look like \"jdbc:mariadb://HOST/DATABASE\"");
        }
        if (text.toLowerCase(Locale.ROOT).contains("password=")) {
            throw new IllegalArgumentException(
                    "must hold no password, since all users can read this file; use password_file");
        }
        return text;
    }
}

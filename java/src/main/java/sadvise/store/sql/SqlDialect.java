package sadvise.store.sql;

/** The little that SQLite and MariaDB say differently. */
public enum SqlDialect {
    // IMMEDIATE takes the write lock at once: a reader that tries to become a writer fails without waiting.
    SQLITE("BEGIN IMMEDIATE", "INSERT OR IGNORE", "0"),
    MARIADB("START TRANSACTION", "INSERT IGNORE", "CONNECTION_ID() % 251");

    final String begin;
    public final String insertIfAbsent;

    /** An expression for a small number that seldom is the same for two connections that write at once. */
    public final String writer;

    SqlDialect(String begin, String insertIfAbsent, String writer) {
        this.writer = writer;
        this.begin = begin;
        this.insertIfAbsent = insertIfAbsent;
    }

    /** A statement of the schema, in which NAME is text that a key or an index may hold. */
    String definition(String statement) {
        if (this == SQLITE) {
            return statement.replace(" NAME ", " TEXT ");
        }
        // MariaDB commits each definition alone, so a migration that was cut short must be able to run again.
        String repeatable = statement
                .replaceFirst("CREATE (TABLE|INDEX)|ADD COLUMN", "$0 IF NOT EXISTS")
                .replace(" NAME ", " VARCHAR(128) ")
                .replace(" TEXT ", " LONGTEXT ")
                .replace(" WITHOUT ROWID", "");
        return repeatable
                + (statement.contains("CREATE TABLE")
                        ? " ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin"
                        : "");
    }
}

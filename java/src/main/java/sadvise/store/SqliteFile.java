package sadvise.store;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/** Opens the SQLite store in a folder. */
final class SqliteFile {
    private static final Set<String> SHARED_FILE_SYSTEMS =
            Set.of("nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph", "cifs", "smb3", "panfs", "wekafs", "afs");

    private final Path directory;

    SqliteFile(Path directory) {
        this.directory = directory;
    }

    Sql open() throws SQLException, IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        boolean shared = isShared();
        Path file = file(shared);
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException expected) {
            // Every start but the first.
        }
        Sql sql = new Sql(JDBC.createConnection("jdbc:sqlite:" + file.toUri(), new Properties()));
        try {
            sql.execute("PRAGMA busy_timeout = 5000");
            int version = Schema.versionOf(sql);
            if (version > Schema.CURRENT) {
                throw new SQLException(
                        file + " is in format " + version + ", from a newer sadvise; this one reads up to "
                                + Schema.CURRENT + " and leaves it untouched");
            }
            // WAL needs shared memory, which two login nodes do not have.
            sql.execute("PRAGMA journal_mode = " + (shared ? "TRUNCATE" : "WAL"));
            if (version < Schema.CURRENT) {
                Schema.migrate(sql, Schema.CURRENT);
            }
            return sql;
        } catch (SQLException e) {
            sql.close();
            throw e;
        }
    }

    static boolean isCorrupt(Exception failure) {
        int code = failure instanceof SQLException sql ? sql.getErrorCode() & 0xff : 0;
        return code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code;
    }

    /** Renames a corrupt store, so that what it holds can still be recovered, and gives its new name. */
    Path setAside(Instant now) throws IOException {
        Path file = file(isShared());
        Path aside = Path.of(file + ".corrupt-" + now.toEpochMilli());
        for (String suffix : List.of("-wal", "-shm", "-journal", "")) {
            if (Files.exists(Path.of(file + suffix))) {
                Files.move(Path.of(file + suffix), Path.of(aside + suffix));
            }
        }
        return aside;
    }

    private boolean isShared() {
        try {
            return SHARED_FILE_SYSTEMS.contains(Files.getFileStore(directory).type());
        } catch (IOException noMountPoint) {
            return false;
        }
    }

    /** Locks cannot be trusted across the login nodes that share a home, so there each has its own file. */
    private Path file(boolean shared) throws IOException {
        return directory.resolve(
                shared
                        ? "store-"
                                + Files.readString(Path.of("/proc/sys/kernel/hostname"))
                                        .strip() + ".db"
                        : "store.db");
    }
}

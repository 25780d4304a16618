package sadvise.store.sql;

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
import org.sqlite.SQLiteException;
import sadvise.system.HostName;

/** Opens the SQLite store in a directory. */
public final class SqliteFile implements Database {
    private static final Set<String> SHARED_FILE_SYSTEMS =
            Set.of("nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph", "cifs", "smb3", "panfs", "wekafs", "afs");

    private final Path directory;

    public SqliteFile(Path directory) {
        this.directory = directory;
    }

    public boolean exists() {
        return Files.isReadable(Path.of(describe()));
    }

    @Override
    public String describe() {
        return file(isShared()).toString();
    }

    @Override
    public SqlConnection open() throws SQLException, IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        boolean shared = isShared();
        Path file = file(shared);
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException expected) {
            // Every start but the first.
        }
        SqlConnection sql = new SqlConnection(
                JDBC.createConnection("jdbc:sqlite:" + file.toUri(), new Properties()), SqlDialect.SQLITE);
        try {
            sql.execute("PRAGMA busy_timeout = 5000");
            // So that a deleted record is gone from the file, and not only from the index.
            sql.execute("PRAGMA secure_delete = ON");
            boolean old = Schema.needsMigration(sql, file.toString());
            // WAL needs shared memory, which two login nodes do not have.
            sql.execute("PRAGMA journal_mode = " + (shared ? "TRUNCATE" : "WAL"));
            if (old) {
                Schema.migrate(sql, Schema.CURRENT);
            }
            return sql;
        } catch (SQLException e) {
            sql.close();
            throw e;
        }
    }

    public static boolean isCorrupt(Exception failure) {
        int code = failure instanceof SQLiteException sql ? sql.getErrorCode() & 0xff : 0;
        return code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code;
    }

    /** Renames the store for a reason, so that what it holds can still be recovered, and gives its new name. */
    public Path setAside(String reason, Instant now) throws IOException {
        Path file = file(isShared());
        Path aside = Path.of(file + "." + reason + "-" + now.toEpochMilli());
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
    private Path file(boolean shared) {
        return directory.resolve(shared ? "store-" + HostName.read() + ".db" : "store.db");
    }
}

package sadvise.sync;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Plural;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitOverride;
import sadvise.query.QueryJson;
import sadvise.store.AuditTables;
import sadvise.store.KeyValueTable;
import sadvise.store.sql.SqlConnection;
import sadvise.system.TextFile;

/**
 * A copy of the overrides in a file on this node, from which they are put back if the store is damaged or emptied. The
 * store holds the copy's id, so one without it is not the store that was copied. Used on the store's thread.
 */
final class OverrideBackup {
    private static final KeyValueTable IDS = new KeyValueTable("override copies");

    /** @param lostAt when the store was last found without the id */
    record Copy(String id, @Nullable Instant lostAt, List<LimitOverride> overrides) {}

    private final Path file;
    private final HostServices services;
    private volatile @Nullable Copy copy;
    private @Nullable Copy saved;
    private boolean isRead;

    OverrideBackup(Path directory, HostServices services) {
        this.file = directory.resolve("overrides.json");
        this.services = services;
    }

    @Nullable
    Instant lostAt() {
        Copy known = copy;
        return known == null ? null : known.lostAt;
    }

    void restoreIfLost(SqlConnection sql) throws SQLException {
        Copy known = read();
        if (known == null || IDS.get(known.id).run(sql).isPresent()) {
            return;
        }
        Instant now = services.clock().instant();
        String detail = "the store was damaged or emptied, and its audit entries are lost; put back "
                + Plural.of(known.overrides.size(), "override") + " from " + file;
        sql.inTransaction(same -> {
            List<LimitOverride> newer = AuditTables.overrides("", now).run(sql);
            for (LimitOverride override :
                    Stream.concat(known.overrides.stream(), newer.stream()).toList()) {
                AuditTables.add(override).run(sql);
            }
            AuditTables.add(AuditEvent.withoutJob(now, "", AuditEvent.Kind.RESET, "", detail, ""))
                    .run(sql);
            IDS.put(known.id, now, "").run(sql);
        });
        copy = new Copy(known.id, now, known.overrides);
        services.log().accept(detail);
    }

    /** Takes the store's overrides as they are now. */
    boolean update(SqlConnection sql) throws SQLException {
        restoreIfLost(sql);
        Instant now = services.clock().instant();
        Copy known = copy;
        String id = known == null ? UUID.randomUUID().toString() : known.id;
        if (known == null) {
            IDS.put(id, now, "").run(sql);
        }
        copy = new Copy(id, lostAt(), AuditTables.overrides("", now).run(sql));
        return true;
    }

    /** Writes the copy if it has changed. Any thread may call this. */
    synchronized void save() throws IOException {
        Copy known = copy;
        if (known != null && !known.equals(saved)) {
            FileAttribute<?> ownerOnly =
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
            Files.createDirectories(file.resolveSibling("."), ownerOnly);
            Path next = Files.createTempFile(file.resolveSibling("."), "overrides", ".new");
            try {
                Files.writeString(next, QueryJson.toLine(known), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(next);
            }
            saved = known;
        }
    }

    private @Nullable Copy read() {
        if (!isRead) {
            isRead = true;
            try {
                copy = Files.exists(file) ? QueryJson.fromLine(Files.readString(file), Copy.class) : null;
            } catch (IOException e) {
                services.log().accept(file + " cannot be read, and will be written again: " + TextFile.cause(e));
            }
        }
        return copy;
    }
}

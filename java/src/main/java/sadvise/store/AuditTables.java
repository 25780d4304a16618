package sadvise.store;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.Digest;
import sadvise.policy.AuditEvent;
import sadvise.policy.LimitMeasure;
import sadvise.policy.LimitOverride;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.UserLimitRecord;
import sadvise.store.sql.ResultRow;

/** The audit log and the overrides. */
public final class AuditTables {
    private static final String SELECT_OVERRIDES =
            "SELECT user, limit_name, family, job, sizes, reason, granted_by, at, expires FROM waivers WHERE expires > ?";

    private static final String SELECT_EVENTS =
            "SELECT id, at, user, kind, limit_name, job, detail, reason, job_id, account, part, sizes FROM audit WHERE ";

    /** An entry with the key of its row. */
    public record Stored(String id, AuditEvent event) {}

    private AuditTables() {}

    /** Writing an entry again, as a replayed spool does, changes nothing. */
    public static Store.Write add(AuditEvent event) {
        String id = idOf(event);
        return sql -> {
            int added = sql.update(
                    sql.dialect().insertIfAbsent + " INTO audit VALUES (?" + ", ?".repeat(11) + ")",
                    id,
                    event.at(),
                    event.user(),
                    event.kind(),
                    event.limit(),
                    event.job(),
                    event.detail(),
                    event.reason(),
                    event.jobId(),
                    event.account(),
                    event.partition(),
                    text(event.sizes()));
            if (added > 0) {
                AuditTotals.count(event, 1).run(sql);
            }
        };
    }

    /** Takes back an entry for something that turned out not to have happened. */
    public static Store.Write retract(AuditEvent event) {
        return sql -> {
            if (sql.update("DELETE FROM audit WHERE id = ?", idOf(event)) > 0) {
                AuditTotals.count(event, -1).run(sql);
            }
        };
    }

    /** The time has nanoseconds. The text is fixed, since a spool can outlive an upgrade. */
    private static String idOf(AuditEvent event) {
        return Digest.of("AuditEvent[at=" + event.at() + ", user=" + event.user() + ", kind=" + event.kind()
                + ", limit=" + event.limit() + ", job=" + event.job() + ", detail=" + event.detail() + ", reason="
                + event.reason() + "]" + event.jobId());
    }

    /** Fills in what Slurm shows of an entry's job. */
    public static Store.Write link(Stored entry) {
        return sql -> sql.update(
                "UPDATE audit SET job = ?, job_id = ?, account = ?, part = ? WHERE id = ?",
                entry.event.job(),
                entry.event.jobId(),
                entry.event.account(),
                entry.event.partition(),
                entry.id);
    }

    public static Store.Write add(LimitOverride override) {
        return sql -> sql.update(
                "REPLACE INTO waivers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                override.user(),
                override.limit(),
                override.family(),
                override.job(),
                text(override.sizes()),
                override.reason(),
                override.grantedBy(),
                override.at(),
                override.expires());
    }

    public static Store.Write revoke(String user, String limit) {
        return sql -> sql.update("DELETE FROM waivers WHERE user = ? AND limit_name = ?", user, limit);
    }

    /** A user's live overrides with every account's, and since a time their warnings, among which a limit that went unenforced counts. */
    public static Store.Read<UserLimitRecord> limitRecord(String user, Instant since, Instant now) {
        return sql -> new UserLimitRecord(
                sql.list(
                        "SELECT limit_name, at FROM audit WHERE user = ? AND kind IN (?, ?) AND at > ?",
                        row -> new UserLimitRecord.Warning(row.internedText(), row.instant()),
                        user,
                        AuditEvent.Kind.WARNED,
                        AuditEvent.Kind.UNENFORCED,
                        since),
                sql.list(
                        SELECT_OVERRIDES + " AND (user = ? OR user LIKE ?)",
                        AuditTables::override,
                        now,
                        user,
                        LimitOverride.ACCOUNT_PREFIX + "%"));
    }

    /** The live overrides of a user; of everyone, for the empty name. */
    public static Store.Read<List<LimitOverride>> overrides(String user, Instant now) {
        return sql -> sql.list(SELECT_OVERRIDES + " AND ? IN ('', user) ORDER BY at", AuditTables::override, now, user);
    }

    /** One page of the log from a time, oldest first, for a user or for everyone. */
    public static Store.Read<List<AuditEvent>> events(
            String user, Instant since, boolean warningsToo, int skip, int limit) {
        return sql -> sql.list(
                SELECT_EVENTS
                        + "at >= ? AND ? IN ('', user) AND kind NOT IN (?, ?, ?) ORDER BY at, id LIMIT ? OFFSET ?",
                row -> stored(row).event,
                since,
                user,
                warningsToo ? "" : AuditEvent.Kind.WARNED,
                AuditEvent.Kind.UNSHOWN,
                AuditEvent.Kind.UNCHECKED,
                limit,
                skip);
    }

    /** All of a user's entries from a time, those that are not listed included. */
    public static Store.Read<List<Stored>> ofUser(String user, Instant since) {
        return sql -> sql.list(SELECT_EVENTS + "user = ? AND at >= ?", AuditTables::stored, user, since);
    }

    public static Store.Read<List<AuditEvent>> caps(String user, Instant from, Instant to) {
        return sql -> sql.list(
                SELECT_EVENTS + "user = ? AND kind = ? AND at BETWEEN ? AND ? ORDER BY at",
                row -> stored(row).event,
                user,
                AuditEvent.Kind.CAPPED,
                from,
                to);
    }

    private static Stored stored(ResultRow row) throws SQLException {
        return new Stored(
                row.text(),
                new AuditEvent(
                        row.instant(),
                        row.internedText(),
                        AuditEvent.Kind.valueOf(row.text()),
                        row.internedText(),
                        row.text(),
                        row.internedText(),
                        row.text(),
                        row.text(),
                        row.internedText(),
                        row.internedText(),
                        sizes(row.text())));
    }

    private static String text(List<MeasuredAmount> sizes) {
        return sizes.stream().map(size -> size.measure() + "=" + size.amount()).collect(Collectors.joining(","));
    }

    private static LimitOverride override(ResultRow row) throws SQLException {
        return new LimitOverride(
                row.text(),
                row.text(),
                row.text(),
                row.text(),
                sizes(row.text()),
                row.text(),
                row.text(),
                row.instant(),
                row.instant());
    }

    private static List<MeasuredAmount> sizes(String text) {
        return Stream.of(text.split(",", -1))
                .map(size -> size.split("=", -1))
                .filter(parts -> parts.length == 2)
                .map(parts -> new MeasuredAmount(LimitMeasure.valueOf(parts[0]), Long.parseLong(parts[1])))
                .toList();
    }
}

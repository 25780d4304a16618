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

    private AuditTables() {}

    public static Store.Write add(AuditEvent event) {
        // The id comes from the entry, whose time has nanoseconds, so that writing it again adds no second one.
        String id = Digest.of(event.toString());
        return sql -> sql.update(
                "REPLACE INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                id,
                event.at(),
                event.user(),
                event.kind(),
                event.limit(),
                event.job(),
                event.detail(),
                event.reason());
    }

    public static Store.Write add(LimitOverride override) {
        return sql -> sql.update(
                "REPLACE INTO waivers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                override.user(),
                override.limit(),
                override.family(),
                override.job(),
                override.sizes().stream()
                        .map(size -> size.measure() + "=" + size.amount())
                        .collect(Collectors.joining(",")),
                override.reason(),
                override.grantedBy(),
                override.at(),
                override.expires());
    }

    public static Store.Write revoke(String user, String limit) {
        return sql -> sql.update("DELETE FROM waivers WHERE user = ? AND limit_name = ?", user, limit);
    }

    /** A user's live overrides, and their warnings since a time. */
    public static Store.Read<UserLimitRecord> limitRecord(String user, Instant since, Instant now) {
        return sql -> new UserLimitRecord(
                sql.list(
                        "SELECT limit_name, at FROM audit WHERE user = ? AND kind = ? AND at > ?",
                        row -> new UserLimitRecord.Warning(row.internedText(), row.instant()),
                        user,
                        AuditEvent.Kind.WARNED,
                        since),
                sql.list(SELECT_OVERRIDES + " AND user = ?", AuditTables::override, now, user));
    }

    /** The live overrides of a user; of everyone, for the empty name. */
    public static Store.Read<List<LimitOverride>> overrides(String user, Instant now) {
        return sql -> sql.list(SELECT_OVERRIDES + " AND ? IN ('', user) ORDER BY at", AuditTables::override, now, user);
    }

    /** One page of the log from a time, oldest first, for a user or for everyone. */
    public static Store.Read<List<AuditEvent>> events(
            String user, Instant since, boolean warningsToo, int skip, int limit) {
        return sql -> sql.list(
                "SELECT at, user, kind, limit_name, job, detail, reason FROM audit WHERE at >= ? AND ? IN ('', user) AND kind <> ? ORDER BY at, id LIMIT ? OFFSET ?",
                row -> new AuditEvent(
                        row.instant(),
                        row.text(),
                        AuditEvent.Kind.valueOf(row.text()),
                        row.text(),
                        row.text(),
                        row.text(),
                        row.text()),
                since,
                user,
                warningsToo ? "" : AuditEvent.Kind.WARNED,
                limit,
                skip);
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

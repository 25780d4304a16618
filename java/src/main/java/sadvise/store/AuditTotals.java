package sadvise.store;

import java.util.List;
import java.util.Objects;
import sadvise.policy.AuditEvent;

/** How many audit entries there have ever been. The counts name no user, and stay when entries are deleted. */
public final class AuditTotals {
    /** The entries of one kind for one limit or guard. The kind is text, as a newer login node may know more of them. */
    public record Total(String kind, String limit, long entries) {}

    private AuditTotals() {}

    /** Each writer has rows of its own, so that two login nodes' transactions do not lock each other. */
    static Store.Write count(AuditEvent event, int change) {
        return sql -> {
            String writer = sql.dialect().writer;
            sql.update(
                    sql.dialect().insertIfAbsent + " INTO audit_totals VALUES (?, ?, " + writer + ", 0)",
                    event.kind(),
                    event.limit());
            sql.update(
                    "UPDATE audit_totals SET entries = entries + ? WHERE kind = ? AND limit_name = ? AND writer = "
                            + writer,
                    change,
                    event.kind(),
                    event.limit());
        };
    }

    public static Store.Read<List<Total>> all() {
        return sql -> sql.list(
                "SELECT kind, limit_name, SUM(entries) FROM audit_totals GROUP BY kind, limit_name ORDER BY kind, limit_name",
                row -> new Total(row.text(), row.text(), Objects.requireNonNull(row.maybe(sum -> sum))));
    }
}

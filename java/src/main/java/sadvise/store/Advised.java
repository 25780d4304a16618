package sadvise.store;

import java.time.Instant;
import java.util.List;

/** Who has been given advice. */
public record Advised(String source) {
    /** The users with a receipt since a time on which advice changed a figure. */
    public Store.Read<List<String>> usersSince(Instant since) {
        return sql -> sql.list(
                "SELECT DISTINCT user FROM receipts WHERE source = ? AND at >= ? AND "
                        + "(advised_memory IS NOT NULL OR advised_time IS NOT NULL OR advised_cpus IS NOT NULL) ORDER BY user",
                Row::text,
                source,
                since);
    }
}

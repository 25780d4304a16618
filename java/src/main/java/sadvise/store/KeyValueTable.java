package sadvise.store;

import java.time.Instant;
import java.util.Optional;

/** Text values by name: what Slurm last said of the cluster, the last good site config, and the like. */
public record KeyValueTable(String source) {
    /** A value, and when it was stored. */
    public record Value(Instant at, String body) {}

    public Store.Write put(String name, Instant at, String body) {
        return sql -> sql.update("REPLACE INTO texts VALUES (?, ?, ?, ?)", source, name, at, body);
    }

    public Store.Read<Optional<Value>> get(String name) {
        return sql -> sql
                .list(
                        "SELECT at, body FROM texts WHERE source = ? AND name = ?",
                        row -> new Value(row.instant(), row.text()),
                        source,
                        name)
                .stream()
                .findFirst();
    }
}

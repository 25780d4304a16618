package sadvise.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The jobs that have been checked against the site's limits and that Slurm still lists, and how far the check has come. */
public final class CheckedJobTable {
    private static final String MARK = "limit check";

    /** A job, an array or a heterogeneous component. */
    public record JobKey(String user, String id) {}

    private CheckedJobTable() {}

    /** The time through which jobs have been checked, with a text that changes at every check. */
    public static Store.Read<Optional<KeyValueTable.Value>> mark() {
        return new KeyValueTable("").get(MARK);
    }

    public static Store.Write start(KeyValueTable.Value mark) {
        return sql -> sql.update(
                sql.dialect().insertIfAbsent + " INTO texts VALUES ('', ?, ?, ?)", MARK, mark.at(), mark.body());
    }

    /** Each job's figures at its last check. */
    public static Store.Read<Map<JobKey, String>> figures() {
        return sql -> sql
                .list(
                        "SELECT user, job, figures FROM checked_jobs",
                        row -> Map.entry(new JobKey(row.internedText(), row.text()), row.internedText()))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Stores the outcome of a check, unless another service has moved the mark since. Says whether it did. */
    public static Store.Read<Boolean> advance(
            KeyValueTable.Value from,
            KeyValueTable.Value to,
            Map<JobKey, String> checked,
            Collection<JobKey> gone,
            List<Store.Write> withIt) {
        return sql -> {
            AtomicBoolean moved = new AtomicBoolean();
            sql.inTransaction(same -> {
                moved.set(sql.update(
                                "UPDATE texts SET at = ?, body = ? WHERE source = '' AND name = ? AND body = ?",
                                to.at(),
                                to.body(),
                                MARK,
                                from.body())
                        == 1);
                if (!moved.get()) {
                    return;
                }
                List<@Nullable Object[]> rows = new ArrayList<>();
                checked.forEach((job, figures) -> rows.add(new Object[] {job.user, job.id, figures}));
                sql.updateAll("REPLACE INTO checked_jobs VALUES (?, ?, ?)", rows);
                rows.clear();
                gone.forEach(job -> rows.add(new Object[] {job.user, job.id}));
                sql.updateAll("DELETE FROM checked_jobs WHERE user = ? AND job = ?", rows);
                for (Store.Write write : withIt) {
                    write.run(sql);
                }
            });
            return moved.get();
        };
    }
}

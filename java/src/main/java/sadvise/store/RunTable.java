package sadvise.store;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.waits.PastWait;
import sadvise.estimate.waits.SizeClass;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.CommandSignature;
import sadvise.job.MemoryRequest;
import sadvise.job.TimeLimit;
import sadvise.store.sql.ResultRow;

/**
 * The cache of accounting, and how far it has been read.
 *
 * @param source tells apart the clusters that one user reaches through different SLURM_CONF files
 */
public record RunTable(String source) {
    /** The most runs of one user that advice is drawn from. Older ones are left in the store. */
    public static final int MAX_PER_USER = 100_000;

    private static final String COLUMNS =
            "cluster, id, raw_id, user, account, part, qos, name, state, submitted, eligible, started, ended, elapsed, cpus, nodes, gpus, "
                    + "memory, time_limit, memory_kind, cpu_time, peak, peak_per_node, working_nodes, disk, gpu_use, gpu_memory, script, shape, line_digest, values_digest";
    private static final String INSERT =
            "REPLACE INTO runs (source, " + COLUMNS + ") VALUES (?" + ", ?".repeat(31) + ")";
    private static final long UNLIMITED = -1;

    /** Adds runs, or replaces what was read of them before. */
    public Store.Write put(List<Run> runs) {
        return sql -> {
            List<@Nullable Object[]> rows = new ArrayList<>();
            for (Run run : runs) {
                Allocation held = run.allocation();
                Usage used = run.usage();
                CommandSignature signature = run.signature();
                rows.add(new @Nullable Object[] {
                    source,
                    run.cluster(),
                    run.id(),
                    run.rawId(),
                    run.user(),
                    run.account(),
                    run.partition(),
                    run.qos(),
                    run.name(),
                    run.state(),
                    Objects.requireNonNullElse(run.submit(), Instant.EPOCH),
                    run.eligible(),
                    run.start(),
                    run.end(),
                    run.elapsed(),
                    held.cpus(),
                    held.nodes(),
                    held.gpus(),
                    held.memory(),
                    held.timeLimit() instanceof TimeLimit.Unlimited ? UNLIMITED : held.time(),
                    Objects.toString(held.memoryKind(), ""),
                    used.cpuTime(),
                    used.peak(),
                    used.peakPerNode(),
                    used.workingNodes(),
                    used.disk(),
                    used.gpuUtilisation(),
                    used.gpuMemory(),
                    signature.script(),
                    signature.shape(),
                    signature.lineDigest(),
                    signature.values()
                });
            }
            sql.updateAll(INSERT, rows);
        };
    }

    /** A user's newest runs, up to a count, newest first. */
    public Store.Read<List<Run>> of(String user, int most) {
        return sql -> sql.list(
                "SELECT " + COLUMNS + " FROM runs WHERE source = ? AND user = ? ORDER BY submitted DESC LIMIT ?",
                RunTable::run,
                source,
                user,
                most);
    }

    /** A user's runs that have not ended, or ended since a time. */
    public Store.Read<List<Run>> activeSince(String user, Instant since) {
        return sql -> sql.list(
                "SELECT " + COLUMNS
                        + " FROM runs WHERE source = ? AND user = ? AND (ended IS NULL OR ended >= ?) LIMIT ?",
                RunTable::run,
                source,
                user,
                since,
                MAX_PER_USER);
    }

    /** One page of a user's runs that ended since a time. It follows the last run of the page before, if any. */
    public Store.Read<List<Run>> endedSince(String user, Instant since, @Nullable Run after, int most) {
        return sql -> sql.list(
                "SELECT " + COLUMNS + " FROM runs WHERE source = ? AND user = ? AND ended >= ?"
                        + " AND (cluster, raw_id, submitted) > (?, ?, ?) ORDER BY cluster, raw_id, submitted LIMIT ?",
                RunTable::run,
                source,
                user,
                since,
                after == null ? "" : after.cluster(),
                after == null ? "" : after.rawId(),
                after == null ? -1 : Objects.requireNonNullElse(after.submit(), Instant.EPOCH),
                most);
    }

    /** A user's newest waits since a time, with alike jobs of one hour as one. */
    public Store.Read<List<PastWait>> waitsSince(String user, Instant since, int most) {
        return sql -> sql.list(
                "SELECT part, cpus, nodes, gpus, memory, time_limit, MIN(submitted), MIN(eligible), MIN(started) FROM runs"
                        + " WHERE source = ? AND user = ? AND eligible >= ? AND started >= eligible"
                        + " GROUP BY part, cpus, nodes, gpus, memory, time_limit, submitted - submitted % 3600000"
                        + " ORDER BY MIN(eligible) DESC LIMIT ?",
                row -> PastWait.of(
                        user,
                        SizeClass.of(
                                row.internedText(),
                                new Allocation(
                                        row.count(),
                                        row.count(),
                                        row.count(),
                                        row.maybeMemory(),
                                        row.maybe(RunTable::timeLimit))),
                        row.instant(),
                        row.instant(),
                        row.instant()),
                source,
                user,
                since,
                most);
    }

    /** The first user with runs whose name sorts after this one. It takes one look-up, where a list of all would read every run. */
    public Store.Read<Optional<String>> userAfter(String user) {
        return sql -> sql
                .list(
                        "SELECT user FROM runs WHERE source = ? AND user > ? ORDER BY user LIMIT 1",
                        ResultRow::text,
                        source,
                        user)
                .stream()
                .findFirst();
    }

    /** The time up to which a user's accounting has been read, alone or with everyone's, which has the empty name. */
    public Store.Read<Optional<Instant>> readThrough(String user) {
        return sql -> sql
                .list(
                        "SELECT through FROM syncs WHERE source = ? AND user IN (?, '') ORDER BY through DESC",
                        ResultRow::instant,
                        source,
                        user)
                .stream()
                .findFirst();
    }

    public Store.Write markRead(String user, Instant through) {
        return sql -> sql.update("REPLACE INTO syncs VALUES (?, ?, ?)", source, user, through);
    }

    private static Run run(ResultRow row) throws SQLException {
        return new Run(
                row.internedText(),
                row.text(),
                row.text(),
                row.internedText(),
                row.internedText(),
                row.internedText(),
                row.internedText(),
                row.internedText(),
                RunState.valueOf(row.text()),
                known(row.instant()),
                row.maybeInstant(),
                row.maybeInstant(),
                row.maybeInstant(),
                row.maybeDuration(),
                new Allocation(
                        row.count(),
                        row.count(),
                        row.count(),
                        row.maybeMemory(),
                        row.maybe(RunTable::timeLimit),
                        memoryKind(row.text())),
                new Usage(
                        row.maybeDuration(),
                        row.maybeMemory(),
                        row.maybeMemory(),
                        row.maybeCount(),
                        row.maybeMemory(),
                        row.maybeCount(),
                        row.maybeMemory()),
                new CommandSignature(row.internedText(), row.internedText(), row.text(), row.internedText()));
    }

    private static @Nullable Instant known(Instant submitted) {
        return submitted.equals(Instant.EPOCH) ? null : submitted;
    }

    private static MemoryRequest.@Nullable Kind memoryKind(String name) {
        return name.isEmpty() ? null : MemoryRequest.Kind.valueOf(name);
    }

    private static TimeLimit timeLimit(long millis) {
        return millis == UNLIMITED ? TimeLimit.unlimited() : new TimeLimit.Limited(Duration.ofMillis(millis));
    }
}

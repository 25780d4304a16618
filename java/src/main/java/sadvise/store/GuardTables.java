package sadvise.store;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.history.CutRestoration;
import sadvise.history.RecordedCut;
import sadvise.store.sql.ResultRow;

/** The cuts that the guard watches, what it has done, and which services run it. */
public final class GuardTables {
    /** The most cuts that are kept for a user. Those unused for longest go first. */
    public static final int CUTS_PER_USER = 1_000;

    /** How long a cut is kept after it was last advised, or a job of its name or script was last submitted. */
    private static final Duration CUTS_KEPT = Duration.ofDays(90);

    private static final String SELECT_CUTS = "SELECT user, name_key, script_key, kind, amount, original, at, "
            + "signal_lead, requeueable_at, excluded_from, excluded_until FROM guard_cuts WHERE ";
    private static final String OF_JOB = " WHERE user = ? AND (name_key = ? OR (script_key = ? AND script_key <> ''))";
    private static final String SERVICES = "guard";

    /**
     * A cut, with what the hook has seen since of its job's submissions and the controller does not show.
     *
     * @param at when it was first advised
     * @param signalLead the longest time ahead of the limit at which one of them wanted a signal
     * @param requeueableAt the last of them that the memory guard may requeue
     * @param excludedFrom the first of them that it may not
     * @param excludedUntil the last of those
     */
    public record WatchedCut(
            String user,
            RecordedCut cut,
            Instant at,
            Duration signalLead,
            @Nullable Instant requeueableAt,
            @Nullable Instant excludedFrom,
            @Nullable Instant excludedUntil) {}

    /**
     * A service whose guard worked at a time.
     *
     * @param epilogAt when the controller's epilog last called it
     */
    public record Heartbeat(String service, Instant at, Instant epilogAt) {}

    /** A state is stored as its place in this list, so that SQL can compare two. */
    private static final List<CutRestoration.State> STATES = List.of(
            CutRestoration.State.BLOCKED,
            CutRestoration.State.STARTED,
            CutRestoration.State.DONE,
            CutRestoration.State.RESCUED);

    private GuardTables() {}

    public static Store.Write add(String user, RecordedCut cut, Instant now) {
        return sql -> {
            int added = sql.update(
                    sql.dialect().insertIfAbsent
                            + " INTO guard_cuts VALUES (?, ?, ?, ?, ?, 0, ?, 0, 0, NULL, NULL, NULL)",
                    user,
                    cut.nameKey(),
                    cut.scriptKey(),
                    cut.kind(),
                    cut.amount(),
                    now);
            sql.update(
                    "UPDATE guard_cuts SET used_at = ?, original = CASE WHEN original > ? THEN original ELSE ? END"
                            + " WHERE user = ? AND name_key = ? AND script_key = ? AND kind = ? AND amount = ?",
                    now,
                    cut.original(),
                    cut.original(),
                    user,
                    cut.nameKey(),
                    cut.scriptKey(),
                    cut.kind(),
                    cut.amount());
            if (added > 0) {
                for (Instant last : sql.list(
                        "SELECT used_at FROM guard_cuts WHERE user = ? ORDER BY used_at DESC LIMIT 1 OFFSET ?",
                        ResultRow::instant,
                        user,
                        CUTS_PER_USER)) {
                    sql.update(
                            "DELETE FROM guard_cuts WHERE user = ? AND used_at <= ? AND used_at < ?", user, last, now);
                }
            }
        };
    }

    /** Notes a submission on every cut of its name or script. */
    public static Store.Write noteSubmission(
            String user, String nameKey, String scriptKey, Instant at, Duration signalLead, boolean requeueable) {
        return sql -> {
            int cuts = sql.update(
                    "UPDATE guard_cuts SET used_at = ?, signal_lead = CASE WHEN signal_lead > ? THEN signal_lead ELSE ? END, "
                            + (requeueable ? "requeueable_at = ?" : "excluded_until = ?") + OF_JOB,
                    at,
                    signalLead,
                    signalLead,
                    at,
                    user,
                    nameKey,
                    scriptKey);
            if (cuts > 0 && !requeueable) {
                sql.update(
                        "UPDATE guard_cuts SET excluded_from = COALESCE(excluded_from, ?)" + OF_JOB,
                        at,
                        user,
                        nameKey,
                        scriptKey);
            }
        };
    }

    public static Store.Read<List<WatchedCut>> timeCuts() {
        return sql -> sql.list(SELECT_CUTS + "kind = ?", GuardTables::cut, RecordedCut.Kind.TIME);
    }

    public static Store.Read<List<WatchedCut>> memoryCuts(String user) {
        return sql -> sql.list(SELECT_CUTS + "kind <> ? AND user = ?", GuardTables::cut, RecordedCut.Kind.TIME, user);
    }

    public static Store.Read<List<CutRestoration>> actionsSince(Instant since) {
        return sql -> sql.list(
                "SELECT user, job, kind, state, cut, restored, placement, at FROM guard_actions WHERE at >= ?",
                row -> new CutRestoration(
                        row.internedText(),
                        row.text(),
                        RecordedCut.Kind.valueOf(row.text()),
                        STATES.get(row.count()),
                        amount(row),
                        amount(row),
                        row.internedText(),
                        row.instant()),
                since);
    }

    /** Moves an action forward. What goes with that step is written only by the first service to take it. */
    public static Store.Write advance(CutRestoration action, List<Store.Write> withIt) {

        return sql -> {
            sql.update(
                    sql.dialect().insertIfAbsent + " INTO guard_actions VALUES (?, ?, ?, -1, 0, 0, '', 0)",
                    action.user(),
                    action.job(),
                    action.kind());
            int moved = sql.update(
                    "UPDATE guard_actions SET state = ?, cut = ?, restored = ?, placement = ?, at = ?"
                            + " WHERE user = ? AND job = ? AND kind = ? AND state < ?",
                    STATES.indexOf(action.state()),
                    action.cut(),
                    action.restored(),
                    action.placement(),
                    action.at(),
                    action.user(),
                    action.job(),
                    action.kind(),
                    STATES.indexOf(action.state()));
            for (Store.Write write : moved == 0 ? List.<Store.Write>of() : withIt) {
                write.run(sql);
            }
        };
    }

    public static Store.Write put(Heartbeat beat) {
        return new KeyValueTable(SERVICES).put(beat.service, beat.at, beat.epilogAt.toString());
    }

    public static Store.Read<List<Heartbeat>> heartbeats() {
        return sql -> sql.list(
                "SELECT name, at, body FROM texts WHERE source = ?",
                row -> new Heartbeat(row.text(), row.instant(), Instant.parse(row.text())),
                SERVICES);
    }

    static Store.Write expire(Instant now) {
        return sql -> {
            sql.update("DELETE FROM guard_cuts WHERE used_at < ?", now.minus(CUTS_KEPT));
            sql.update("DELETE FROM guard_actions WHERE at < ?", now.minus(CUTS_KEPT));
        };
    }

    private static WatchedCut cut(ResultRow row) throws SQLException {
        return new WatchedCut(
                row.internedText(),
                new RecordedCut(row.text(), row.text(), RecordedCut.Kind.valueOf(row.text()), amount(row), amount(row)),
                row.instant(),
                Duration.ofMillis(amount(row)),
                row.maybeInstant(),
                row.maybeInstant(),
                row.maybeInstant());
    }

    private static long amount(ResultRow row) throws SQLException {
        return Objects.requireNonNull(row.maybe(value -> value));
    }
}

package sadvise.store.sql;

import java.sql.SQLException;
import java.util.List;

/** The versions of the store's format. A released step is never edited: a change is a new step. */
public final class Schema {
    private static final List<String> STEPS = List.of("""
        CREATE TABLE runs (source NAME NOT NULL, user NAME NOT NULL, cluster NAME NOT NULL, raw_id NAME NOT NULL,
          submitted BIGINT NOT NULL, id TEXT NOT NULL, account TEXT NOT NULL, part TEXT NOT NULL, qos TEXT NOT NULL,
          name TEXT NOT NULL, state TEXT NOT NULL, started BIGINT, ended BIGINT, elapsed BIGINT,
          cpus INT NOT NULL, nodes INT NOT NULL, gpus INT NOT NULL, memory BIGINT, time_limit BIGINT,
          cpu_time BIGINT, peak BIGINT, peak_per_node BIGINT, working_nodes INT, disk BIGINT, gpu_use INT,
          gpu_memory BIGINT, script TEXT NOT NULL, shape TEXT NOT NULL, line_digest TEXT NOT NULL,
          PRIMARY KEY (source, user, cluster, raw_id, submitted)) WITHOUT ROWID;
        CREATE TABLE syncs (source NAME NOT NULL, user NAME NOT NULL, through BIGINT NOT NULL,
          PRIMARY KEY (source, user));
        CREATE TABLE texts (source NAME NOT NULL, name NAME NOT NULL, at BIGINT NOT NULL, body TEXT NOT NULL,
          PRIMARY KEY (source, name));
        CREATE TABLE receipts (source NAME NOT NULL, ticket NAME NOT NULL, user NAME NOT NULL, at BIGINT NOT NULL,
          name TEXT NOT NULL, script TEXT NOT NULL, shape TEXT NOT NULL, line_digest TEXT NOT NULL,
          body_digest TEXT NOT NULL, inputs BIGINT, asked_memory BIGINT, asked_time BIGINT, asked_cpus INT,
          advised_memory BIGINT, advised_time BIGINT, advised_cpus INT, applied_memory BIGINT, applied_time BIGINT,
          applied_cpus INT, job_id TEXT NOT NULL, PRIMARY KEY (source, user, ticket));
        CREATE TABLE inbox (user NAME NOT NULL, subject NAME NOT NULL, at BIGINT NOT NULL, times INT NOT NULL,
          unread INT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (user, subject));
        CREATE TABLE notices (user NAME NOT NULL, subject NAME NOT NULL, at BIGINT NOT NULL, times INT NOT NULL,
          PRIMARY KEY (user, subject))""", """
        CREATE TABLE audit (id NAME NOT NULL PRIMARY KEY, at BIGINT NOT NULL, user NAME NOT NULL, kind NAME NOT NULL,
          limit_name NAME NOT NULL, job TEXT NOT NULL, detail TEXT NOT NULL, reason TEXT NOT NULL);
        CREATE INDEX audit_by_user ON audit (user, kind, at);
        CREATE TABLE waivers (user NAME NOT NULL, limit_name NAME NOT NULL, family NAME NOT NULL, job TEXT NOT NULL,
          sizes TEXT NOT NULL, reason TEXT NOT NULL,
          granted_by TEXT NOT NULL, at BIGINT NOT NULL, expires BIGINT NOT NULL,
          PRIMARY KEY (user, limit_name, family))""", """
        ALTER TABLE inbox ADD COLUMN message TEXT NOT NULL DEFAULT '';
        ALTER TABLE inbox ADD COLUMN ticket TEXT NOT NULL DEFAULT '';
        ALTER TABLE receipts ADD COLUMN tasks INT NOT NULL DEFAULT 1""", """
        CREATE TABLE guard_cuts (user NAME NOT NULL, name_key NAME NOT NULL, script_key NAME NOT NULL,
          kind NAME NOT NULL, amount BIGINT NOT NULL, original BIGINT NOT NULL, at BIGINT NOT NULL,
          used_at BIGINT NOT NULL, signal_lead BIGINT NOT NULL, requeueable_at BIGINT, excluded_from BIGINT,
          excluded_until BIGINT, PRIMARY KEY (user, name_key, script_key, kind, amount));
        CREATE TABLE guard_actions (user NAME NOT NULL, job NAME NOT NULL, kind NAME NOT NULL, state INT NOT NULL,
          cut BIGINT NOT NULL, restored BIGINT NOT NULL, placement NAME NOT NULL, at BIGINT NOT NULL,
          PRIMARY KEY (user, job, kind))""", """
        ALTER TABLE runs ADD COLUMN memory_kind TEXT NOT NULL DEFAULT ''""", """
        ALTER TABLE audit ADD COLUMN job_id TEXT NOT NULL DEFAULT '';
        ALTER TABLE audit ADD COLUMN account TEXT NOT NULL DEFAULT '';
        ALTER TABLE audit ADD COLUMN part TEXT NOT NULL DEFAULT '';
        ALTER TABLE audit ADD COLUMN sizes TEXT NOT NULL DEFAULT '';
        CREATE TABLE checked_jobs (user NAME NOT NULL, job NAME NOT NULL, figures TEXT NOT NULL,
          PRIMARY KEY (user, job))""", """
        CREATE INDEX inbox_by_time ON inbox (at);
        CREATE TABLE mail_users (user NAME NOT NULL PRIMARY KEY, choice NAME NOT NULL, not_before BIGINT NOT NULL,
          refusals INT NOT NULL);
        CREATE TABLE mail_queue (user NAME NOT NULL, id NAME NOT NULL, kind NAME NOT NULL, at BIGINT NOT NULL,
          message TEXT NOT NULL, done_at BIGINT, sent INT NOT NULL, PRIMARY KEY (user, id));
        CREATE INDEX mail_by_time ON mail_queue (done_at);
        CREATE TABLE audit_totals (kind NAME NOT NULL, limit_name NAME NOT NULL, writer INT NOT NULL,
          entries BIGINT NOT NULL, PRIMARY KEY (kind, limit_name, writer))""", """
        ALTER TABLE runs ADD COLUMN eligible BIGINT""", """
        CREATE TABLE watch_warnings (user NAME NOT NULL, job NAME NOT NULL, started BIGINT NOT NULL,
          topic NAME NOT NULL, stage INT NOT NULL, at BIGINT NOT NULL, subject NAME NOT NULL, unshown INT NOT NULL,
          PRIMARY KEY (user, job, started, topic))""", """
        ALTER TABLE runs ADD COLUMN values_digest TEXT NOT NULL DEFAULT '';
        ALTER TABLE receipts ADD COLUMN values_digest TEXT NOT NULL DEFAULT ''""");

    public static final int CURRENT = STEPS.size();

    /** Every table but {@code texts} and {@code audit_totals} has a user column. */
    public static final List<String> TABLES = List.of(
            "runs",
            "syncs",
            "texts",
            "receipts",
            "inbox",
            "notices",
            "audit",
            "waivers",
            "guard_cuts",
            "guard_actions",
            "checked_jobs",
            "watch_warnings",
            "mail_users",
            "mail_queue",
            "audit_totals");

    private Schema() {}

    public static int versionOf(SqlConnection sql) throws SQLException {
        if (sql.dialect() == SqlDialect.SQLITE) {
            return sql.list("PRAGMA user_version", ResultRow::count).get(0);
        }
        sql.execute("CREATE TABLE IF NOT EXISTS versions (version INT NOT NULL PRIMARY KEY)");
        return sql.list("SELECT COALESCE(MAX(version), 0) FROM versions", ResultRow::count)
                .get(0);
    }

    /** Whether a store is older than this release. One that is newer is refused, and so left untouched. */
    static boolean needsMigration(SqlConnection sql, String name) throws SQLException {
        int version = versionOf(sql);
        if (version > CURRENT) {
            throw new SQLException(name + " is in format " + version + ", from a newer sadvise; this one reads up to "
                    + CURRENT + " and leaves it untouched");
        }
        return version < CURRENT;
    }

    /** Brings a store to a version. A host that is killed half-way leaves it fit for the next one to carry on. */
    public static void migrate(SqlConnection sql, int target) throws SQLException {
        sql.inTransaction(same -> {
            for (int version = versionOf(sql); version < target; version++) {
                for (String statement : STEPS.get(version).split(";", -1)) {
                    sql.execute(sql.dialect().definition(statement));
                }
                sql.execute(
                        sql.dialect() == SqlDialect.SQLITE
                                ? "PRAGMA user_version = " + (version + 1)
                                : "INSERT INTO versions VALUES (" + (version + 1) + ")");
            }
        });
    }
}

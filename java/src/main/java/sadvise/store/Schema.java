package sadvise.store;

import java.sql.SQLException;
import java.util.List;

/** The versions of the store's format. A released step is never edited: a change is a new step. */
final class Schema {
    private static final List<String> STEPS = List.of("""
        CREATE TABLE runs (source TEXT NOT NULL, user TEXT NOT NULL, cluster TEXT NOT NULL, raw_id TEXT NOT NULL,
          submitted BIGINT NOT NULL, id TEXT NOT NULL, account TEXT NOT NULL, part TEXT NOT NULL, qos TEXT NOT NULL,
          name TEXT NOT NULL, state TEXT NOT NULL, started BIGINT, ended BIGINT, elapsed BIGINT,
          cpus INT NOT NULL, nodes INT NOT NULL, gpus INT NOT NULL, memory BIGINT, time_limit BIGINT,
          cpu_time BIGINT, peak BIGINT, peak_per_node BIGINT, working_nodes INT, disk BIGINT, gpu_use INT,
          gpu_memory BIGINT, script TEXT NOT NULL, shape TEXT NOT NULL, line_digest TEXT NOT NULL,
          PRIMARY KEY (source, user, cluster, raw_id, submitted)) WITHOUT ROWID;
        CREATE TABLE syncs (source TEXT NOT NULL, user TEXT NOT NULL, through BIGINT NOT NULL,
          PRIMARY KEY (source, user));
        CREATE TABLE texts (source TEXT NOT NULL, name TEXT NOT NULL, at BIGINT NOT NULL, body TEXT NOT NULL,
          PRIMARY KEY (source, name));
        CREATE TABLE receipts (source TEXT NOT NULL, ticket TEXT NOT NULL, user TEXT NOT NULL, at BIGINT NOT NULL,
          name TEXT NOT NULL, script TEXT NOT NULL, shape TEXT NOT NULL, line_digest TEXT NOT NULL,
          body_digest TEXT NOT NULL, inputs BIGINT, asked_memory BIGINT, asked_time BIGINT, asked_cpus INT,
          advised_memory BIGINT, advised_time BIGINT, advised_cpus INT, applied_memory BIGINT, applied_time BIGINT,
          applied_cpus INT, job_id TEXT NOT NULL, PRIMARY KEY (source, user, ticket));
        CREATE TABLE inbox (user TEXT NOT NULL, subject TEXT NOT NULL, at BIGINT NOT NULL, times INT NOT NULL,
          unread INT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (user, subject));
        CREATE TABLE notices (user TEXT NOT NULL, subject TEXT NOT NULL, at BIGINT NOT NULL, times INT NOT NULL,
          PRIMARY KEY (user, subject))""", """
        CREATE TABLE audit (id TEXT NOT NULL PRIMARY KEY, at BIGINT NOT NULL, user TEXT NOT NULL, kind TEXT NOT NULL,
          limit_name TEXT NOT NULL, job TEXT NOT NULL, detail TEXT NOT NULL, reason TEXT NOT NULL);
        CREATE INDEX audit_by_user ON audit (user, kind, at);
        CREATE TABLE waivers (user TEXT NOT NULL, limit_name TEXT NOT NULL, family TEXT NOT NULL, reason TEXT NOT NULL,
          granted_by TEXT NOT NULL, at BIGINT NOT NULL, expires BIGINT NOT NULL,
          PRIMARY KEY (user, limit_name, family))""");

    static final int CURRENT = STEPS.size();

    private Schema() {}

    static int versionOf(Sql sql) throws SQLException {
        return sql.list("PRAGMA user_version", Row::count).get(0);
    }

    /** Brings a store to a version in one transaction, so that a host killed half-way leaves it as it was. */
    static void migrate(Sql sql, int target) throws SQLException {
        sql.inTransaction(same -> {
            for (int version = versionOf(sql); version < target; version++) {
                for (String statement : STEPS.get(version).split(";", -1)) {
                    sql.execute(statement);
                }
                sql.execute("PRAGMA user_version = " + (version + 1));
            }
        });
    }
}

package sadvise.store;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.store.sql.ResultRow;

/** The record of submissions and of the advice that they got. */
public record SubmissionTable(String source) {
    private static final String COLUMNS =
            "ticket, user, at, name, script, shape, line_digest, values_digest, body_digest, inputs, asked_memory, asked_time, asked_cpus, "
                    + "advised_memory, advised_time, advised_cpus, applied_memory, applied_time, applied_cpus, job_id, tasks";
    private static final String INTO = " INTO receipts (source, " + COLUMNS + ") VALUES (?" + ", ?".repeat(21) + ")";

    public Store.Write put(SubmissionRecord record) {
        return write("REPLACE", record);
    }

    public Store.Write putIfAbsent(SubmissionRecord record) {
        return sql -> write(sql.dialect().insertIfAbsent, record).run(sql);
    }

    private Store.Write write(String verb, SubmissionRecord record) {
        CommandSignature signature = record.signature();
        ResourceAmounts asked = record.asked();
        ResourceAmounts advised = record.advised();
        ResourceAmounts applied = record.applied();
        return sql -> sql.update(
                verb + INTO,
                source,
                record.ticket(),
                record.user(),
                record.at(),
                record.name(),
                signature.script(),
                signature.shape(),
                signature.lineDigest(),
                signature.values(),
                record.bodyDigest(),
                record.inputs(),
                asked.memoryPerNode(),
                asked.time(),
                asked.cpus(),
                advised.memoryPerNode(),
                advised.time(),
                advised.cpus(),
                applied.memoryPerNode(),
                applied.time(),
                applied.cpus(),
                record.jobId(),
                record.tasks());
    }

    /** A user's newest submission records, up to a count, newest first. */
    public Store.Read<List<SubmissionRecord>> of(String user, int limit) {
        return sql -> sql.list(
                "SELECT " + COLUMNS + " FROM receipts WHERE source = ? AND user = ? ORDER BY at DESC LIMIT ?",
                SubmissionTable::record,
                source,
                user,
                limit);
    }

    public Store.Read<List<SubmissionRecord>> since(String user, Instant since) {
        return sql -> sql.list(
                "SELECT " + COLUMNS + " FROM receipts WHERE source = ? AND user = ? AND at >= ?",
                SubmissionTable::record,
                source,
                user,
                since);
    }

    /** The users with a submission since a time on which advice changed a figure. */
    public Store.Read<List<String>> usersAdvisedSince(Instant since) {
        return sql -> sql.list(
                "SELECT DISTINCT user FROM receipts WHERE source = ? AND at >= ? AND "
                        + "(advised_memory IS NOT NULL OR advised_time IS NOT NULL OR advised_cpus IS NOT NULL) ORDER BY user",
                ResultRow::text,
                source,
                since);
    }

    /** Whether advice has ever changed a user's memory or time. */
    public Store.Read<Boolean> wasResized(String user) {
        return sql -> !sql.list(
                        "SELECT 1 FROM receipts WHERE source = ? AND user = ? AND "
                                + "COALESCE(advised_memory, advised_time, applied_memory, applied_time) IS NOT NULL LIMIT 1",
                        ResultRow::count,
                        source,
                        user)
                .isEmpty();
    }

    private static SubmissionRecord record(ResultRow row) throws SQLException {
        return new SubmissionRecord(
                row.text(),
                row.internedText(),
                row.instant(),
                row.internedText(),
                new CommandSignature(row.internedText(), row.internedText(), row.text(), row.internedText()),
                row.internedText(),
                row.maybeMemory(),
                jobSize(row),
                jobSize(row),
                jobSize(row),
                row.text(),
                row.count());
    }

    private static ResourceAmounts jobSize(ResultRow row) throws SQLException {
        return new ResourceAmounts(row.maybeMemory(), row.maybeDuration(), row.maybeCount());
    }
}

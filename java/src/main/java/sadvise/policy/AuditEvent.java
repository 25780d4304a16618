package sadvise.policy;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * One entry of the audit log. A job's script and arguments are never kept.
 *
 * @param job its name, as accounting has it
 * @param jobId empty until the job has been found in Slurm
 * @param sizes the amounts of the job that exceeded the limit
 */
@RecordBuilder
public record AuditEvent(
        Instant at,
        String user,
        Kind kind,
        String limit,
        String job,
        String detail,
        String reason,
        String jobId,
        String account,
        String partition,
        List<MeasuredAmount> sizes)
        implements AuditEventBuilder.With {
    /** An older spool file has only the first seven fields. */
    public AuditEvent {
        jobId = Objects.requireNonNullElse(jobId, "");
        account = Objects.requireNonNullElse(account, "");
        partition = Objects.requireNonNullElse(partition, "");
        sizes = List.copyOf(Objects.requireNonNullElse(sizes, List.of()));
    }

    public static AuditEvent withoutJob(
            Instant at, String user, Kind kind, String limit, String detail, String reason) {
        return new AuditEvent(at, user, kind, limit, "", detail, reason, "", "", "", List.of());
    }

    /** A user's text, cut to the length that an entry keeps. */
    public static String bounded(String text) {
        return text.length() <= Policy.LONGEST_REASON ? text : text.substring(0, Policy.LONGEST_REASON);
    }

    /** What happened. */
    public enum Kind {
        /** A warning that the user was shown. */
        WARNED,
        /** A warning that the user was not shown. It is not listed, and only shows that the job was judged. */
        UNSHOWN,
        /** The job went in before a limit could be judged on the user's history. It is not listed. */
        UNCHECKED,
        CAPPED,
        REFUSED,
        /** A job was let through on a reason, given then or earlier. */
        OVERRIDDEN,
        /** A job exceeded a limit that was not applied to it. */
        UNENFORCED,
        /** A started job's time limit was raised past a limit, and Slurm does not show whether by its owner. */
        RAISED,
        /** An admin gave an override. */
        GRANTED,
        REVOKED,
        /** An admin deleted a user's records. */
        FORGOTTEN,
        /** The store was found damaged or emptied. */
        RESET,
        /** The guard raised a job's time limit. */
        RESTORED,
        /** The guard requeued a job with more memory. */
        REQUEUED,
        /** Such a job ran past its cut time limit, or completed on its second start. */
        RESCUED,
        /** A limit kept the guard from giving a job anything back. */
        UNGUARDED,
        /** The guard took back part of a raise, from a job that was moved to where less is allowed. */
        LOWERED,
        /** The owner was warned of a running job, or of work on a login node. */
        ALERTED,
        /** A job was cancelled because its GPUs stayed idle. */
        CANCELLED,
        /** It would have been, but for the site's dry run. */
        SIMULATED;

        /** Whether an entry of this kind accounts for a job that is over its limit. */
        public boolean letsJobExceed() {
            return this == WARNED || this == UNSHOWN || this == OVERRIDDEN || this == UNENFORCED || this == RAISED;
        }

        /** Whether it is about the submission of a job that went in. */
        public boolean isOfAcceptedJob() {
            return letsJobExceed() || this == CAPPED || this == UNCHECKED;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}

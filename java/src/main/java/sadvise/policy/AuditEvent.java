package sadvise.policy;

import java.time.Instant;
import java.util.Locale;

/** One entry of the audit log. The job is named as accounting names it; its script and arguments are never kept. */
public record AuditEvent(Instant at, String user, Kind kind, String limit, String job, String detail, String reason) {
    /** What happened. */
    public enum Kind {
        /** A warning that the user was shown. */
        WARNED,
        CAPPED,
        REFUSED,
        /** A job was let through on a reason, given then or earlier. */
        OVERRIDDEN,
        /** Let through because the user's overrides or history could not be read. */
        UNENFORCED,
        /** An admin gave an override. */
        GRANTED,
        REVOKED,
        /** The guard raised a job's time limit. */
        RESTORED,
        /** The guard requeued a job with more memory. */
        REQUEUED,
        /** Such a job ran past its cut time limit, or completed on its second start. */
        RESCUED,
        /** A limit kept the guard from giving a job anything back. */
        UNGUARDED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}

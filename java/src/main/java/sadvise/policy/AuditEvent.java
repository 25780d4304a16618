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
        REVOKED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}

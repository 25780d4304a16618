package sadvise.query;

import sadvise.job.Plural;
import sadvise.store.MailTables;

/**
 * Whether this login node's mail goes out. It names no user.
 *
 * @param problem empty when mail works, or is off
 * @param failures attempts that failed, refused addresses among them
 * @param backlog that of all nodes
 */
public record MailStatus(
        boolean on, String problem, long urgentSent, long digestsSent, long failures, MailTables.Backlog backlog) {
    public static final MailStatus OFF = new MailStatus(false, "", 0, 0, 0, MailTables.Backlog.NONE);

    public boolean isFailing() {
        return !problem.isEmpty();
    }

    public String describe() {
        return !on
                ? "off"
                : (isFailing() ? "FAILING: " + problem : "works") + "; " + (urgentSent + digestsSent) + " sent, "
                        + Plural.of(backlog.waiting(), "user") + " waiting"
                        + (backlog.refused() == 0 ? "" : "; REFUSED for " + Plural.of(backlog.refused(), "user"));
    }
}

package sadvise.query;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import sadvise.history.CutRestoration;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.GuardTables;
import sadvise.store.SubmissionTable;

/** Queries about everyone's submissions, for the site's report. */
public final class SiteQueries {

    private static final String WHAT = "read the record of other users' submissions";

    private SiteQueries() {}

    /** The users who were given advice since a time. */
    public record AdvisedUsers(Instant since) implements Query<List<String>> {
        @Override
        public List<String> answer(QueryContext context) throws InputException {
            context.requireAdmin(WHAT);
            return context.read(new SubmissionTable(context.source()).usersAdvisedSince(since));
        }
    }

    /** One page of the jobs that the guard has saved, oldest first: everyone's for an admin, and otherwise the caller's. */
    public record Rescues(int skip) implements Query<List<CutRestoration>> {
        @Override
        public List<CutRestoration> answer(QueryContext context) throws InputException {
            return context.read(GuardTables.actionsSince(Instant.EPOCH)).stream()
                    .filter(action -> action.state() == CutRestoration.State.RESCUED)
                    .filter(action -> context.admin() || action.user().equals(context.user()))
                    .sorted(Comparator.comparing(CutRestoration::at).thenComparing(CutRestoration::job))
                    .skip(Math.max(0, skip))
                    .limit(AuditQueries.PAGE)
                    .toList();
        }
    }

    /** One page of a user's submission records, newest first. A short page is the last. */
    public record SubmissionsOf(String user, int skip) implements Query<List<SubmissionRecord>> {
        @Override
        public List<SubmissionRecord> answer(QueryContext context) throws InputException {
            context.requireAdmin(WHAT);
            int from = Math.max(0, Math.min(skip, OwnSubmissionsQuery.MAX_RECORDS));
            List<SubmissionRecord> newest = context.read(new SubmissionTable(context.source())
                    .of(user, Math.min(from + OwnSubmissionsQuery.MAX_PER_REPLY, OwnSubmissionsQuery.MAX_RECORDS)));
            return List.copyOf(newest.subList(Math.min(from, newest.size()), newest.size()));
        }
    }
}

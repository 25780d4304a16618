package sadvise.query;

import java.time.Instant;
import java.util.List;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.SubmissionTable;

/** Questions about everyone's submissions, for the site's report. */
public final class SiteQueries {

    private static final String WHAT = "read the record of other users' submissions";

    private SiteQueries() {}

    /** Users' names. */
    public record Names(List<String> users) {}

    /** The users who were given advice since a time. */
    public record AdvisedUsers(Instant since) implements Query<Names> {
        @Override
        public Class<Names> answerType() {
            return Names.class;
        }

        @Override
        public Names answer(QueryContext visit) throws InputException {
            visit.requireAdmin(WHAT);
            return new Names(visit.read(new SubmissionTable(visit.source()).usersAdvisedSince(since)));
        }
    }

    /** One page of a user's receipts, newest first. A short page is the last. */
    public record ReceiptsOf(String user, int skip) implements Query<OwnSubmissionsQuery.Found> {
        @Override
        public Class<OwnSubmissionsQuery.Found> answerType() {
            return OwnSubmissionsQuery.Found.class;
        }

        @Override
        public OwnSubmissionsQuery.Found answer(QueryContext visit) throws InputException {
            visit.requireAdmin(WHAT);
            int from = Math.max(0, Math.min(skip, OwnSubmissionsQuery.MOST));
            List<SubmissionRecord> newest = visit.read(new SubmissionTable(visit.source())
                    .of(user, Math.min(from + OwnSubmissionsQuery.MOST_FROM_SERVICE, OwnSubmissionsQuery.MOST)));
            return new OwnSubmissionsQuery.Found(
                    List.copyOf(newest.subList(Math.min(from, newest.size()), newest.size())));
        }
    }
}

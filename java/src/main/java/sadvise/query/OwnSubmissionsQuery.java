package sadvise.query;

import java.util.List;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.SubmissionTable;

/** The caller's newest submissions, so that the command line knows what the hook knows. */
public record OwnSubmissionsQuery(int most) implements Query<OwnSubmissionsQuery.Found> {
    /** The most of one user's receipts that are ever given. */
    public static final int MOST = 20_000;

    /** What fits one reply of the service. */
    public static final int MOST_FROM_SERVICE = 1_000;

    /** Receipts, newest first. */
    public record Found(List<SubmissionRecord> records) {}

    @Override
    public Class<Found> answerType() {
        return Found.class;
    }

    @Override
    public Found answer(QueryContext visit) throws InputException {
        return new Found(visit.read(
                new SubmissionTable(visit.source()).of(visit.user(), Math.max(0, Math.min(most, MOST)))));
    }
}

package sadvise.query;

import java.util.List;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.SubmissionTable;

/** The caller's newest submissions, so that the command line knows what the hook knows. */
public record OwnSubmissionsQuery(int most) implements Query<List<SubmissionRecord>> {
    /** The most of one user's submission records that are ever given. */
    public static final int MAX_RECORDS = 20_000;

    /** What fits one reply of the service. */
    public static final int MAX_PER_REPLY = 1_000;

    @Override
    public List<SubmissionRecord> answer(QueryContext context) throws InputException {
        return context.read(
                new SubmissionTable(context.source()).of(context.user(), Math.max(0, Math.min(most, MAX_RECORDS))));
    }
}

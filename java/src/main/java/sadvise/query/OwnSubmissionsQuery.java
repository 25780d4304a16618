package sadvise.query;

import java.util.List;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.SubmissionTable;

/** The caller's newest submissions, so that the command line knows what the hook knows. */
public record OwnSubmissionsQuery(int most) implements Query<OwnSubmissionsQuery.SubmissionList> {
    /** The most of one user's receipts that are ever given. */
    public static final int MAX_RECORDS = 20_000;

    /** What fits one reply of the service. */
    public static final int MAX_PER_REPLY = 1_000;

    /** Receipts, newest first. */
    public record SubmissionList(List<SubmissionRecord> records) {}

    @Override
    public Class<SubmissionList> answerType() {
        return SubmissionList.class;
    }

    @Override
    public SubmissionList answer(QueryContext visit) throws InputException {
        return new SubmissionList(visit.read(
                new SubmissionTable(visit.source()).of(visit.user(), Math.max(0, Math.min(most, MAX_RECORDS)))));
    }
}

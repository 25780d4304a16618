package sadvise.query;

import java.time.Instant;
import java.util.List;
import sadvise.history.Receipt;
import sadvise.job.InputException;
import sadvise.store.Receipts;

/** Questions about everyone's submissions, for the site's report. */
public final class SiteQuestions {

    private static final String WHAT = "read the record of other users' submissions";

    private SiteQuestions() {}

    /** Users' names. */
    public record Names(List<String> users) {}

    /** The users who were given advice since a time. */
    public record AdvisedUsers(Instant since) implements Question<Names> {
        @Override
        public Class<Names> answerType() {
            return Names.class;
        }

        @Override
        public Names answer(Visit visit) throws InputException {
            visit.requireAdmin(WHAT);
            return new Names(visit.read(new Receipts(visit.source()).usersAdvisedSince(since)));
        }
    }

    /** One page of a user's receipts, newest first. A short page is the last. */
    public record ReceiptsOf(String user, int skip) implements Question<OwnReceipts.Found> {
        @Override
        public Class<OwnReceipts.Found> answerType() {
            return OwnReceipts.Found.class;
        }

        @Override
        public OwnReceipts.Found answer(Visit visit) throws InputException {
            visit.requireAdmin(WHAT);
            int from = Math.max(0, Math.min(skip, OwnReceipts.MOST));
            List<Receipt> newest = visit.read(new Receipts(visit.source())
                    .of(user, Math.min(from + OwnReceipts.MOST_FROM_SERVICE, OwnReceipts.MOST)));
            return new OwnReceipts.Found(List.copyOf(newest.subList(Math.min(from, newest.size()), newest.size())));
        }
    }
}

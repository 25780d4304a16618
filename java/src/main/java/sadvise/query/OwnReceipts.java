package sadvise.query;

import java.util.List;
import sadvise.history.Receipt;
import sadvise.job.InputException;
import sadvise.store.Receipts;

/** The caller's newest submissions, so that the command line knows what the hook knows. */
public record OwnReceipts(int most) implements Question<OwnReceipts.Found> {
    /** The most of one user's receipts that are ever given. */
    public static final int MOST = 20_000;

    /** What fits one reply of the service. */
    public static final int MOST_FROM_SERVICE = 1_000;

    /** Receipts, newest first. */
    public record Found(List<Receipt> receipts) {}

    @Override
    public Class<Found> answerType() {
        return Found.class;
    }

    @Override
    public Found answer(Visit visit) throws InputException {
        return new Found(visit.read(new Receipts(visit.source()).of(visit.user(), Math.max(0, Math.min(most, MOST)))));
    }
}

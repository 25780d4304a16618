package sadvise.query;

import sadvise.job.InputException;

/**
 * One thing to ask. A question names no user unless only an admin may put it.
 *
 * @param <A> its answer
 */
public sealed interface Question<A>
        permits InboxQuestions.Unread,
                InboxQuestions.MarkRead,
                OwnReceipts,
                HostQuestions.HowItIs,
                HostQuestions.Forget,
                SiteQuestions.AdvisedUsers,
                SiteQuestions.ReceiptsOf,
                LedgerQuestions.Events,
                LedgerQuestions.Waivers,
                LedgerQuestions.OwnStanding,
                LedgerQuestions.Grant,
                LedgerQuestions.Revoke {
    Class<A> answerType();

    A answer(Visit visit) throws InputException;
}

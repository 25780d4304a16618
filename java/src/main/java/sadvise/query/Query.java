package sadvise.query;

import sadvise.job.InputException;

/**
 * One thing to ask. A question names no user unless only an admin may put it.
 *
 * @param <A> its answer
 */
public sealed interface Query<A>
        permits InboxQueries.Unread,
                InboxQueries.MarkRead,
                OwnSubmissionsQuery,
                HostQueries.HowItIs,
                HostQueries.Forget,
                SiteQueries.AdvisedUsers,
                SiteQueries.ReceiptsOf,
                AuditQueries.Events,
                AuditQueries.Waivers,
                AuditQueries.OwnStanding,
                AuditQueries.Grant,
                AuditQueries.Revoke {
    Class<A> answerType();

    A answer(QueryContext visit) throws InputException;
}

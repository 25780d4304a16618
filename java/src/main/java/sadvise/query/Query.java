package sadvise.query;

import sadvise.job.InputException;

/**
 * One thing to ask. A query names no user unless only an admin may put it.
 *
 * @param <A> its answer
 */
public sealed interface Query<A>
        permits InboxQueries.Unread,
                InboxQueries.MarkRead,
                OwnSubmissionsQuery,
                HostQueries.StatusQuery,
                HostQueries.Forget,
                SiteQueries.AdvisedUsers,
                SiteQueries.SubmissionsOf,
                AuditQueries.Events,
                AuditQueries.Overrides,
                AuditQueries.OwnLimitRecord,
                AuditQueries.Grant,
                AuditQueries.Revoke {
    Class<A> answerType();

    A answer(QueryContext context) throws InputException;
}

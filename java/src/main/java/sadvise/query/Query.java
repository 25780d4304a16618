package sadvise.query;

import sadvise.job.InputException;

/**
 * A request for stored data, or for a change to it. Only the queries for admins name a user.
 *
 * @param <A> its answer
 */
public sealed interface Query<A>
        permits InboxQueries.Unread,
                InboxQueries.MarkRead,
                OwnSubmissionsQuery,
                WaitsQuery,
                HostQueries.StatusQuery,
                HostQueries.Forget,
                SiteQueries.AdvisedUsers,
                SiteQueries.SubmissionsOf,
                SiteQueries.Rescues,
                AuditQueries.Events,
                AuditQueries.CheckJobs,
                AuditQueries.OwnCaps,
                AuditQueries.Overrides,
                AuditQueries.Grants,
                AuditQueries.OwnLimitRecord,
                AuditQueries.Grant,
                AuditQueries.Revoke,
                GuardQueries.Promised,
                GuardQueries.RecordAdvice,
                GuardQueries.JobEnded,
                MailQueries.ChooseMail,
                MailQueries.PreviewMail,
                MailQueries.SendTestMail {

    A answer(QueryContext context) throws InputException;
}

package sadvise.query;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.store.MailTables;
import sadvise.system.NameService;

/** Queries about a user's mail. An empty name is the caller's, and only admins may give another. */
public final class MailQueries {
    private MailQueries() {}

    /** Mails, and whether the digest among them would be held back for too little waste. */
    public record Preview(List<MailContent> mails, boolean belowThreshold) {}

    /** Gives which mail a user gets, after changing it if a choice is given. */
    public record ChooseMail(String user, MailTables.@Nullable Choice choice) implements Query<MailTables.Choice> {
        @Override
        public MailTables.Choice answer(QueryContext context) throws InputException {
            String whose = whose(user, context);
            if (choice != null) {
                context.write(MailTables.choose(whose, choice));
            }
            return context.read(MailTables.recipient(whose)).choice();
        }
    }

    /** Sends nothing, and marks nothing as read. */
    public record PreviewMail(String user) implements Query<Preview> {
        @Override
        public Preview answer(QueryContext context) throws InputException {
            return mail(context).preview(whose(user, context));
        }
    }

    /** Has the service itself send a test, under its own account and restrictions. The answer is the address. */
    public record SendTestMail(String user) implements Query<String> {
        @Override
        public String answer(QueryContext context) throws InputException {
            context.requireAdmin("send a test mail");
            return mail(context).sendTest(whose(user, context));
        }
    }

    private static String whose(String user, QueryContext context) throws InputException {
        if (user.isEmpty() || user.equals(context.user())) {
            return context.user();
        }
        context.requireAdmin("see or change another user's mail");
        return NameService.user(user).name();
    }

    private static RunningMail mail(QueryContext context) throws InputException {
        RunningHost host = context.host();
        if (host == null) {
            throw new InputException("mail needs the site's service");
        }
        return host.mail();
    }
}

package sadvise.cli.admin;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.mail.MailTemplates;
import sadvise.query.MailContent;
import sadvise.query.MailQueries;
import sadvise.store.MailTables.Choice;
import sadvise.store.MailTables.Kind;
import sadvise.system.terminal.Terminal;

@Command(
        name = "mail",
        description = "Show or choose which mail you get, preview it, or test the site's mail.",
        synopsisSubcommandLabel = "[COMMAND]",
        subcommands = {
            MailCommand.On.class,
            MailCommand.Urgent.class,
            MailCommand.Off.class,
            MailCommand.Preview.class,
            MailCommand.Template.class,
            MailCommand.Test.class
        },
        footer = {"  sadvise mail off", "  sadvise mail preview", "  sadvise mail test --user u1042"})
public final class MailCommand extends Subcommand {
    private static final String USER = "Another user than you; for admins.";

    @Override
    protected int run(CommandSession session) throws InputException {
        return choose(session, "", null);
    }

    private static int choose(CommandSession session, String user, @Nullable Choice choice) throws InputException {
        session.requireService("mail");
        String gets = switch (session.ask(new MailQueries.ChooseMail(user, choice))) {
            case ON -> "urgent notices and the weekly digest";
            case URGENT -> "urgent notices, and no weekly digest";
            case OFF -> "no mail; notices wait in \"sadvise inbox\"";
        };
        session.terminal().println((user.isEmpty() ? "You get " : user + " gets ") + gets + ".");
        if (!session.site().mail().enabled()) {
            session.terminal().note("this site sends no mail at present");
        }
        return OK;
    }

    /** A command that acts for the caller, or for the user whom an admin names. */
    abstract static class ForUser extends Subcommand {
        @Option(names = "--user", paramLabel = "USER", description = USER)
        String user = "";
    }

    @Command(name = "on", description = "Get urgent notices and the weekly digest. This is the default.")
    static final class On extends ForUser {
        @Override
        protected int run(CommandSession session) throws InputException {
            return choose(session, user, Choice.ON);
        }
    }

    @Command(name = "urgent", description = "Get urgent notices, and no weekly digest.")
    static final class Urgent extends ForUser {
        @Override
        protected int run(CommandSession session) throws InputException {
            return choose(session, user, Choice.URGENT);
        }
    }

    @Command(name = "off", description = "Get no mail, not even a warning before a job is cancelled.")
    static final class Off extends ForUser {
        @Override
        protected int run(CommandSession session) throws InputException {
            return choose(session, user, Choice.OFF);
        }
    }

    @Command(name = "preview", description = "Show the mail that your unread inbox would make. Nothing is sent.")
    static final class Preview extends ForUser {
        @Option(names = "--example", description = "Use made-up notices. This needs no service.")
        boolean example;

        @Option(names = "--templates", paramLabel = "DIR", description = "Use these templates in place of the site's.")
        @Nullable
        Path templates;

        @Override
        protected int run(CommandSession session) throws InputException {
            Terminal terminal = session.terminal();
            MailQueries.Preview preview;
            if (example) {
                preview = new MailQueries.Preview(
                        Stream.of(Kind.values()).map(MailTemplates::example).toList(), false);
            } else {
                session.requireService("a preview without --example");
                preview = session.ask(new MailQueries.PreviewMail(user));
            }
            MailTemplates layout = new MailTemplates(
                    templates != null ? templates : session.site().mail().templates());
            layout.check();
            List<MailContent> mails = preview.mails();
            for (int i = 0; i < mails.size(); i++) {
                MailTemplates.Letter letter = layout.render(mails.get(i));
                terminal.out().print((i == 0 ? "" : "\n") + "Subject: " + letter.subject() + "\n\n" + letter.body());
            }
            if (mails.isEmpty()) {
                terminal.println("Nothing in the inbox would be mailed. --example shows made-up mail.");
            }
            if (preview.belowThreshold()) {
                terminal.note("this digest would not be sent: the week's waste is below the site's threshold");
            }
            return OK;
        }
    }

    @Command(name = "template", description = "Print a shipped template, to start your own from.")
    static final class Template extends Subcommand {
        @Parameters(paramLabel = "KIND", description = "urgent or digest.")
        Kind kind = Kind.URGENT;

        @Override
        protected int run(CommandSession session) {
            session.terminal().out().print(MailTemplates.shipped(kind));
            return OK;
        }
    }

    @Command(name = "test", description = "Have the service send you a test mail now. For admins.")
    static final class Test extends ForUser {
        @Override
        protected int run(CommandSession session) throws InputException {
            session.requireService("mail");
            String address = session.ask(new MailQueries.SendTestMail(user));
            session.terminal().println("The mail system has taken a test for " + address + ".");
            return OK;
        }
    }
}

package sadvise.cli.admin;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.policy.LimitOverride;
import sadvise.query.AuditQueries;
import sadvise.render.text.AuditText;
import sadvise.system.NameService;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "override",
        description = "List overrides of the site's limits: your own, or everyone's for an admin.",
        subcommands = {OverrideCommand.Grant.class, OverrideCommand.Revoke.class},
        footer = {
            "  sadvise override",
            "  sadvise override grant u1042 wide-arrays --for 14d --reason \"thesis runs\"",
            "  sadvise override revoke u1042 wide-arrays"
        })
public final class OverrideCommand extends Subcommand {
    @Override
    protected int run(CommandSession session) throws InputException {
        session.requireService("an override");
        print(session.ask(new AuditQueries.Overrides()).waivers(), session.terminal());
        return OK;
    }

    private static void print(List<LimitOverride> overrides, Terminal terminal) {
        terminal.out().print(AuditText.overrides(overrides, terminal.clock(), terminal.style()));
    }

    @Command(name = "grant", description = "Let all of a user's jobs exceed a limit for a time. For admins.")
    static final class Grant extends Subcommand {
        @Parameters(index = "0", paramLabel = "USER", description = "Whose jobs.")
        String user = "";

        @Parameters(index = "1", paramLabel = "LIMIT", description = "The limit's name.")
        String limit = "";

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Why; it goes in the audit log.")
        String reason = "";

        @Option(
                names = "--for",
                paramLabel = "TIME",
                description = "How long, such as 14d. The default is the limit's override_for.")
        String length = "";

        @Override
        protected int run(CommandSession session) throws InputException {
            session.requireService("an override");
            LimitOverride granted = session.ask(new AuditQueries.Grant(
                    NameService.user(user).name(),
                    limit,
                    reason,
                    length.isEmpty() ? null : LocalTimes.length("--for", length)));
            print(List.of(granted), session.terminal());
            return OK;
        }
    }

    @Command(name = "revoke", description = "End a user's overrides of a limit. For admins.")
    static final class Revoke extends Subcommand {
        @Parameters(index = "0", paramLabel = "USER", description = "Whose overrides.")
        String user = "";

        @Parameters(index = "1", paramLabel = "LIMIT", description = "The limit's name.")
        String limit = "";

        @Override
        protected int run(CommandSession session) throws InputException {
            session.requireService("an override");
            long count = session.ask(new AuditQueries.Revoke(user, limit));
            if (count == 0) {
                throw new InputException(user + " has no override of \"" + limit + "\"");
            }
            session.terminal().println("Revoked " + Plural.of(count, "override") + ".");
            return OK;
        }
    }
}

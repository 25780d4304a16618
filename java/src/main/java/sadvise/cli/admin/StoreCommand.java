package sadvise.cli.admin;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sadvise.cli.Subcommand;
import sadvise.config.SiteConfig;
import sadvise.config.StoreConfig;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;
import sadvise.store.StoreCopy;
import sadvise.store.sql.SqliteFile;

@Command(
        name = "store",
        description = "Move the store to MariaDB, or delete a user's records.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {StoreCommand.Move.class, StoreCommand.Forget.class},
        footer = {"  sudo -u sadvise sadvise store move", "  sadvise store forget u1042"})
public final class StoreCommand extends Subcommand {
    @Override
    protected int run(CommandSession session) throws InputException {
        throw new InputException("name one of move and forget\nsee: sadvise store --help");
    }

    @Command(
            name = "move",
            description =
                    "Copy this node's SQLite store into the MariaDB that the site config names. Stop the service first. The SQLite file is kept under a new name.")
    static final class Move extends Subcommand {
        @Override
        protected int run(CommandSession session) throws InputException {
            StoreConfig config = SiteConfig.load(session.siteFile()).store();
            SqliteFile from = new SqliteFile(config.directory());
            if (!config.isShared()) {
                throw new InputException(session.siteFile() + " names no store.url to move the store to");
            }
            if (!from.exists()) {
                throw new InputException("there is no store that you can read in " + config.directory()
                        + "; if it has not been moved already, run this as the service's account");
            }
            if (isInUse(from, session)) {
                throw new InputException("the service is still writing to " + from.describe() + "; stop it first");
            }
            try {
                long rows = StoreCopy.copy(from, config.database());
                // Copied a second time, it would bring back overrides that have since been revoked.
                Path kept = from.setAside("moved", session.terminal().clock().instant());
                session.terminal()
                        .println("Copied " + Plural.of(rows, "row") + " to "
                                + config.database().describe() + ". Start the service again, and once it works, delete "
                                + kept + ".");
                return OK;
            } catch (SQLException | IOException e) {
                throw new InputException(
                        "the move failed, and can be run again: " + (e instanceof IOException ? e : e.getMessage()), e);
            }
        }

        private static boolean isInUse(SqliteFile file, CommandSession session) {
            try {
                HostStatus status = session.hasService()
                        ? session.ask(new HostQueries.StatusQuery()).status()
                        : null;
                return status != null && status.store().equals(file.describe());
            } catch (InputException stopped) {
                return false;
            }
        }
    }

    @Command(
            name = "forget",
            description =
                    "Delete a user's stored runs, submissions, inbox, overrides and audit entries. Under a site's service it is for admins, is itself audited, and keeps an admin's audit entries. Slurm's own accounting is not touched. Exits 1 if there was nothing to delete.")
    static final class Forget extends Subcommand {
        @Parameters(paramLabel = "USER", description = "Whose records.")
        String user = "";

        @Override
        protected int run(CommandSession session) throws InputException {
            long deleted = session.ask(new HostQueries.Forget(user));
            session.terminal()
                    .println(
                            deleted == 0
                                    ? "There are no records of " + user + "."
                                    : "Deleted " + Plural.of(deleted, "record") + " of " + user + ".");
            return deleted == 0 ? WARNINGS : OK;
        }
    }
}

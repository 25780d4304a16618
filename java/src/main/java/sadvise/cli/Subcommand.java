package sadvise.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import sadvise.context.CommandSession;
import sadvise.job.InputException;

/** What every command shares. Throwing {@link InputException} prints its message and exits 2. */
public abstract class Subcommand implements Callable<Integer> {
    public static final int OK = 0;
    public static final int WARNINGS = 1;
    public static final int BAD_INPUT = 2;

    @Spec
    @SuppressWarnings("NullAway.Init")
    public // picocli sets it.
    CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Does the command's work, and gives its exit code. */
    protected abstract int run(CommandSession session) throws InputException;

    @Override
    public final Integer call() throws InputException {
        try (CommandSession session = new CommandSession(((Main) spec.root().userObject()).terminal())) {
            return run(session);
        }
    }
}

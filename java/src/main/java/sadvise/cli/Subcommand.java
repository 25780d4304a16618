package sadvise.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import sadvise.job.InputException;

/** What every command shares. Throwing {@link InputException} prints its message and exits 2. */
abstract class Subcommand implements Callable<Integer> {
    static final int FINE = 0;
    static final int WARNINGS = 1;
    static final int BAD_INPUT = 2;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Does the command's work, and gives its exit code. */
    abstract int run(Session session) throws InputException;

    @Override
    public final Integer call() throws InputException {
        try (Session session = new Session(((Main) spec.root().userObject()).terminal())) {
            return run(session);
        }
    }
}

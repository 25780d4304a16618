package sadvise.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.job.InputException;

/** What every command shares. Throwing {@link InputException} prints its message and exits 2. */
public abstract class Subcommand implements Callable<Integer> {
    public static final int OK = 0;
    public static final int WARNINGS = 1;
    public static final int BAD_INPUT = 2;

    @Spec
    @SuppressWarnings("NullAway.Init")
    // picocli sets it.
    protected CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Does the command's work, and gives its exit code. */
    protected abstract int run(CommandSession session) throws InputException;

    /** Splits operands at {@code --}, which picocli leaves out of them. */
    protected final SbatchArguments splitForSbatch(List<String> operands) {
        List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
        int mark = typed.indexOf("--");
        int own = mark < 0 ? operands.size() : Math.max(0, operands.size() - (typed.size() - mark - 1));
        return new SbatchArguments(operands.subList(0, own), operands.subList(own, operands.size()));
    }

    @Override
    public final Integer call() throws InputException {
        try (CommandSession session = new CommandSession(((Main) spec.root().userObject()).terminal())) {
            return run(session);
        }
    }
}

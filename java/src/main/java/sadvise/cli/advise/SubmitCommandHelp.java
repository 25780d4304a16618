package sadvise.cli.advise;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;

/** Describes {@code submit}. The launcher runs that in a script, which calls {@link SubmitPlanCommand} and {@link SubmitWaitCommand}. */
@Command(
        name = "submit",
        description = "Advise, then hand over to sbatch. It needs no plugin.",
        customSynopsis = "sadvise submit [--retry N] [SBATCH_OPTIONS] SCRIPT [ARGUMENTS]",
        footer = {
            "  sadvise submit --mem=16G align.sh sample42.fq",
            "  sadvise submit --retry 2 align.sh",
            "  alias sbatch='sadvise submit'",
            "",
            "Streams and the exit code are sbatch's. With --retry, it exits 0 once the job has completed, and 1 if it did not."
        })
public final class SubmitCommandHelp extends Subcommand {
    @Option(
            names = "--retry",
            paramLabel = "N",
            description =
                    "Wait for the job. After a memory kill or a time-out, submit it again with more, up to N times (at most "
                            + SubmitPlanCommand.MOST_RETRIES + ").")
    int retries;

    @Override
    protected int run(CommandSession session) {
        spec.commandLine().usage(session.terminal().out());
        return OK;
    }
}

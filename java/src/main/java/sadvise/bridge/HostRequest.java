package sadvise.bridge;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputPathSize;
import sadvise.job.SlurmOption;

/** What a client sends to the host. Each round of a submission holds all of it. */
public sealed interface HostRequest {
    /**
     * One job, or one heterogeneous component, about to be submitted. After a {@link HostReply.Need} the shim sends it
     * again with the files added.
     *
     * @param program {@code sbatch}, {@code salloc} or {@code srun}
     * @param arguments the command line, with the program first
     * @param resolved the options as Slurm resolved them; null where its symbols are hidden, and nothing can be set
     * @param component counts from 0
     * @param earlier the options of each earlier component, as it was submitted
     * @param environment only the variables that the host reads
     * @param terminal whether stderr is a terminal
     * @param canAsk whether the shim can put a question to a person
     * @param columns the terminal's width, or 0
     * @param userConfig the user's config file
     * @param read the files that the host asked for, after the one that the shim took for the script
     * @param timeout how long the host may take over this round
     */
    record Submit(
            String program,
            List<String> arguments,
            @Nullable List<SlurmOption> resolved,
            int component,
            List<List<SlurmOption>> earlier,
            String workDir,
            Map<String, String> environment,
            boolean terminal,
            boolean canAsk,
            int columns,
            FileText userConfig,
            List<FileText> read,
            List<InputPathSize> sized,
            Duration timeout)
            implements HostRequest {

        public Submit withSizes(List<InputPathSize> sizes, Duration left) {
            return new Submit(
                    program,
                    arguments,
                    resolved,
                    component,
                    earlier,
                    workDir,
                    environment,
                    terminal,
                    canAsk,
                    columns,
                    userConfig,
                    read,
                    sizes,
                    left);
        }
    }

    /** What became of a submission: the user's answer, or its job id. Either may be absent. */
    record Outcome(String ticket, @Nullable Choice choice, String jobId) implements HostRequest {}

    /** A query from the command line, such as for the inbox. The bridge does not look inside. */
    record Query(String text) implements HostRequest {}

    /** What was done with a verdict. The first three answer {@link HostReply.Action#ASK}, and no answer is {@code KEEP}. */
    enum Choice {
        APPLY,
        KEEP,
        CANCEL,
        /** The shim had given up, so the job went in as it was, and nothing was shown. */
        UNDELIVERED
    }

    /** A file as the shim read it. The text is null when it is missing, or when {@code problem} says why not. */
    record FileText(String path, @Nullable String text, String problem) {}
}

package sadvise.scheduler.slurm.accounting;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sadvise.job.CommandSignature;
import sadvise.job.SlurmOption;
import sadvise.script.submit.CommandSignatures;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.script.text.Words;

/**
 * What may be kept of the command that submitted a job. The rest of it may hold secrets.
 *
 * @param options its resource options; null when it has no arguments on record
 */
record SubmitLine(CommandSignature signature, @Nullable List<SlurmOption> options) {
    private static final Set<String> RESOURCE_OPTIONS = Set.of(
            "mem",
            "mem-per-cpu",
            "mem-per-gpu",
            "nodes",
            "ntasks",
            "ntasks-per-node",
            "cpus-per-task",
            "cpus-per-gpu",
            "mincpus",
            "gres",
            "gpus",
            "gpus-per-node",
            "gpus-per-task",
            "exclusive",
            "constraint",
            "array");

    static final SubmitLine UNKNOWN = new SubmitLine(CommandSignature.UNKNOWN, null);

    /** The function gives one copy of a text that many jobs have. */
    static SubmitLine of(String line, String workDir, UnaryOperator<String> shared) {
        CommandSignature signature = CommandSignatures.ofSubmitLine(line, workDir);
        return new SubmitLine(
                new CommandSignature(
                        shared.apply(signature.script()),
                        shared.apply(signature.shape()),
                        signature.lineDigest(),
                        shared.apply(signature.values())),
                options(Words.split(line)));
    }

    private static @Nullable List<SlurmOption> options(List<String> words) {
        if (words.size() < 2) {
            return null;
        }
        // Options come before the script, so most lines need no parsing.
        if (!words.get(1).startsWith("-")) {
            return List.of();
        }
        return SubmitCommandLine.parse(words.get(0), words.subList(1, words.size())).options().stream()
                .filter(option -> RESOURCE_OPTIONS.contains(option.name()))
                .toList();
    }
}

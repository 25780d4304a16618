package sadvise.cli;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** A command's operands, split at {@code --} into its own and those for sbatch. */
record SbatchWords(List<String> own, List<String> forSbatch) {
    static SbatchWords split(List<String> operands, CommandSpec command) {
        List<String> typed = command.root().commandLine().getParseResult().originalArgs();
        int mark = typed.indexOf("--");
        int own = mark < 0 ? operands.size() : Math.max(0, operands.size() - (typed.size() - mark - 1));
        return new SbatchWords(operands.subList(0, own), operands.subList(own, operands.size()));
    }
}

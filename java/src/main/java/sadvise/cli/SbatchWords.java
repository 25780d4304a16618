package sadvise.cli;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import sadvise.script.SubmitCommand;

/** A command's operands, split at {@code --} into its own and those for sbatch. */
record SbatchWords(List<String> own, List<String> forSbatch) {
    static SbatchWords split(List<String> operands, CommandSpec command) {
        List<String> typed = command.root().commandLine().getParseResult().originalArgs();
        int mark = typed.indexOf("--");
        int own = mark < 0 ? operands.size() : Math.max(0, operands.size() - (typed.size() - mark - 1));
        return new SbatchWords(operands.subList(0, own), operands.subList(own, operands.size()));
    }

    /** How many of sbatch's words are options: the index at which its script is, or belongs. */
    static int scriptIndex(List<String> words) {
        SubmitCommand command = SubmitCommand.parse("sbatch", words);
        return command.command().isEmpty()
                ? words.size()
                : words.size() - command.arguments().size() - 1;
    }

    List<String> options() {
        return forSbatch.subList(0, scriptIndex(forSbatch));
    }

    /** A script, spelt so that it is not taken for an option, and then its arguments. */
    List<String> command(String script) {
        return Stream.concat(
                        Stream.of(script.startsWith("-") ? "./" + script : script),
                        forSbatch.stream().skip(scriptIndex(forSbatch)))
                .toList();
    }

    /** All that sbatch would be given to submit a script. */
    List<String> submitting(String script) {
        return Stream.concat(options().stream(), command(script).stream()).toList();
    }
}

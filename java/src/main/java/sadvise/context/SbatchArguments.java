package sadvise.context;

import java.util.List;
import java.util.stream.Stream;
import sadvise.script.submit.SubmitCommandLine;

/** A command's operands, split at {@code --} into its own and those for sbatch. */
public record SbatchArguments(List<String> own, List<String> forSbatch) {

    /** How many of sbatch's words are options: the index at which its script is, or belongs. */
    public static int scriptIndex(List<String> words) {
        SubmitCommandLine command = SubmitCommandLine.parse("sbatch", words);
        return command.command().isEmpty()
                ? words.size()
                : words.size() - command.arguments().size() - 1;
    }

    public List<String> options() {
        return forSbatch.subList(0, scriptIndex(forSbatch));
    }

    /** A script, spelt so that it is not taken for an option, and then its arguments. */
    public List<String> command(String script) {
        return Stream.concat(
                        Stream.of(script.startsWith("-") ? "./" + script : script),
                        forSbatch.stream().skip(scriptIndex(forSbatch)))
                .toList();
    }

    /** All that sbatch would be given to submit a script. */
    public List<String> submitting(String script) {
        return Stream.concat(options().stream(), command(script).stream()).toList();
    }
}

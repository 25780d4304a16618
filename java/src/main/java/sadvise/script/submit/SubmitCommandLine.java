package sadvise.script.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import sadvise.job.SlurmOption;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionScanner;
import sadvise.script.option.OptionTable;
import sadvise.script.option.OptionToken;
import sadvise.script.option.SbatchError;
import sadvise.script.text.PosixPaths;
import sadvise.script.text.Words;

/**
 * A command line of sbatch, salloc or srun.
 *
 * @param components the options of each heterogeneous component in order; one list for an ordinary job
 * @param command sbatch's script, or the command of salloc or srun, as typed; empty when there is none
 * @param arguments what follows the command
 */
public record SubmitCommandLine(
        String program, List<List<SlurmOption>> components, String command, List<String> arguments) {
    public SubmitCommandLine {
        components = List.copyOf(components);
        arguments = List.copyOf(arguments);
    }

    /** Never throws: an unknown option is skipped, as it may be a plugin's. */
    public static SubmitCommandLine parse(String program, List<String> argumentsWithoutProgram) {
        String name = Words.baseName(program);
        Scan scan = Scan.of(OptionTable.of(name), argumentsWithoutProgram);
        List<String> operands = argumentsWithoutProgram.subList(scan.firstOperand(), argumentsWithoutProgram.size());
        return new SubmitCommandLine(
                name,
                scan.components().stream()
                        .map(options ->
                                options.stream().map(GivenOption::option).toList())
                        .toList(),
                operands.isEmpty() ? "" : operands.get(0),
                operands.isEmpty() ? List.of() : operands.subList(1, operands.size()));
    }

    /** The options of the first component. */
    public List<SlurmOption> options() {
        return components.get(0);
    }

    /** The last value that the first component gives an option. */
    public Optional<String> value(String name) {
        return last(name, options().stream());
    }

    public Optional<String> wrap() {
        return last("wrap", components.stream().flatMap(List::stream));
    }

    static Optional<String> last(String name, Stream<SlurmOption> options) {
        return options.filter(option -> option.name().equals(name))
                .map(SlurmOption::value)
                .reduce((a, b) -> b);
    }

    /** The absolute path at which sbatch first looks for its script; empty for stdin, {@code --wrap}, salloc and srun. */
    public Optional<String> scriptPath(String workDir) {
        if (!program.equals("sbatch") || command.isEmpty() || wrap().isPresent()) {
            return Optional.empty();
        }
        String base = command.startsWith(".")
                ? workDir
                : PosixPaths.resolve(workDir, value("chdir").orElse("."));
        return Optional.of(PosixPaths.resolve(base, command));
    }

    /** The name that Slurm gives the job when no option does. */
    public String defaultJobName() {
        if (wrap().isPresent()) {
            return "wrap";
        }
        if (!command.isEmpty()) {
            return Words.baseName(command);
        }
        return program.equals("salloc")
                ? value("no-shell").map(set -> "no-shell").orElse("interactive")
                : program;
    }

    /** The options before the first operand, split at each lone colon. */
    record Scan(List<List<GivenOption>> components, List<SbatchError> problems, int firstOperand) {
        static Scan of(OptionTable table, List<String> arguments) {
            List<OptionToken> tokens = OptionToken.ofArguments(arguments);
            List<List<GivenOption>> components = new ArrayList<>();
            List<SbatchError> problems = new ArrayList<>();
            int at = -1;
            do {
                OptionScanner scanner = new OptionScanner(table, tokens);
                at = scanner.scan(at + 1);
                components.add(scanner.options());
                problems.addAll(scanner.problems());
            } while (at < arguments.size() && arguments.get(at).equals(":"));
            return new Scan(components, problems, at);
        }
    }
}

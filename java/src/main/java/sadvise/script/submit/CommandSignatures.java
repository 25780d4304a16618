package sadvise.script.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionScanner;
import sadvise.script.option.OptionTable;
import sadvise.script.text.PosixPaths;
import sadvise.script.text.Words;
import sadvise.script.workflow.WorkflowShapes;

/**
 * Reduces a submitting command line to what may be stored. Accounting joins the arguments with spaces and loses their
 * quoting, so the hook's arguments are joined likewise first: both then reduce to the same signature.
 */
public final class CommandSignatures {
    /** Options whose value may hold spaces, and so falls into several words. */
    private static final Set<String> FREE_TEXT =
            Set.of("job-name", "comment", "export", "output", "error", "constraint", "extra");
    /** Options that may follow {@code --wrap}, and that are far likelier sbatch's than the wrapped program's. */
    private static final Set<String> AFTER_WRAP = Set.of(
            "mem",
            "mem-per-cpu",
            "mem-per-gpu",
            "time",
            "cpus-per-task",
            "ntasks",
            "ntasks-per-node",
            "nodes",
            "partition",
            "qos",
            "account",
            "gres",
            "gpus",
            "array",
            "job-name",
            "dependency",
            "comment",
            "parsable",
            "hold",
            "wait",
            "exclusive");

    private CommandSignatures() {}

    /**
     * For a command line as it was typed.
     *
     * @param argv the command line, with the program first
     * @param workDir where it was typed; a {@code --chdir} on it is applied here, as accounting's WorkDir has it applied
     */
    public static CommandSignature of(List<String> argv, String workDir) {
        if (argv.isEmpty()) {
            return CommandSignature.UNKNOWN;
        }
        String chdir = SubmitCommandLine.parse(argv.get(0), argv.subList(1, argv.size()))
                .value("chdir")
                .orElse(".");
        return ofSubmitLine(String.join(" ", argv), PosixPaths.resolve(workDir, chdir));
    }

    /**
     * For a submission, whose script is known. Where accounting cannot tell where that path ends, its runs would be taken for
     * those of every path with the same first word. So this then differs from accounting's, and only the submission record links the two.
     */
    static CommandSignature ofSubmission(SubmitCommandLine command, List<String> argv, String jobDir) {
        CommandSignature recorded = ofSubmitLine(String.join(" ", argv), jobDir);
        List<String> path = Words.split(command.command());
        return recorded.script().isEmpty() || path.size() < 2 || endOfPath(path, 0) == path.size()
                ? recorded
                : new CommandSignature(
                        PosixPaths.resolve(jobDir, command.command()),
                        CommandShape.ofArguments(command.arguments()),
                        recorded.lineDigest(),
                        recorded.values());
    }

    /** For accounting's {@code SubmitLine} and {@code WorkDir}. */
    public static CommandSignature ofSubmitLine(String submitLine, String workDir) {
        List<String> words = Words.split(submitLine);
        if (words.isEmpty()) {
            return CommandSignature.UNKNOWN;
        }
        String program = Words.baseName(words.get(0));
        List<String> arguments = words.subList(1, words.size());
        String line = Digest.of(program + " " + String.join(" ", arguments));
        if (!program.equals("sbatch")) {
            int first = SubmitCommandLine.Scan.of(OptionTable.of(program), arguments)
                    .firstOperand();
            List<String> command = arguments.subList(first, arguments.size());
            return new CommandSignature("", CommandShape.ofCommand(command), line, values(arguments, first, command));
        }
        int script = scriptIndex(arguments);
        int wrap = wrapIndex(arguments);
        if (wrap >= 0 && (wrap < script || !OptionScanner.looksLikeScript(arguments.get(script)))) {
            List<String> command = wrapped(arguments.subList(wrap, arguments.size()));
            return new CommandSignature(
                    "",
                    WorkflowShapes.ofCommand(command, workDir).orElseGet(() -> CommandShape.ofCommand(command)),
                    line,
                    values(arguments, wrap, command));
        }
        if (script == arguments.size()) {
            return new CommandSignature(
                    "", CommandShape.ofArguments(List.of()), line, values(arguments, script, List.of()));
        }
        int end = endOfPath(arguments, script);
        String shape = CommandShape.ofArguments(arguments.subList(end, arguments.size()));
        String path = PosixPaths.resolve(workDir, arguments.get(script));
        String values = values(arguments, script, arguments.subList(end, arguments.size()));
        return end == script + 1
                ? new CommandSignature(path, shape, line, values)
                : splitAtSpace(new CommandSignature(
                        path + " " + String.join(" ", arguments.subList(script + 1, end)), shape, line, values));
    }

    /** @param options how many of the arguments are the submitting command's own */
    private static String values(List<String> arguments, int options, List<String> command) {
        Stream<String> exported = IntStream.range(0, options)
                .filter(i -> arguments.get(i).startsWith("--export=")
                        || (i > 0 && arguments.get(i - 1).equals("--export")))
                .mapToObj(i -> arguments.get(i).replace("--export=", ""))
                .flatMap(list -> Words.split(list, ',').stream())
                .filter(entry -> entry.contains("="));
        return CommandFingerprint.ofValues(
                Stream.concat(exported, command.stream()).toList());
    }

    /** The one form of a script with a space in its path, from whichever directory it was submitted. */
    public static CommandSignature splitAtSpace(CommandSignature signature) {
        List<String> words = Words.split(signature.script());
        return words.size() < 2
                ? signature
                : new CommandSignature(
                        words.get(0),
                        Digest.of(String.join(" ", words.subList(1, words.size())) + signature.shape()),
                        signature.lineDigest(),
                        signature.values());
    }

    /**
     * {@code DNA project/qc.sh} may be one path, or a script and its argument. Either way the later words say what is
     * run. They go into the shape and not the path, since an argument may be a secret.
     */
    private static int endOfPath(List<String> arguments, int script) {
        for (int i = script; i < arguments.size() && !arguments.get(i).matches("--?\\w.*"); i++) {
            if (OptionScanner.looksLikeScript(arguments.get(i))) {
                return i + 1;
            }
        }
        return script + 1;
    }

    /** After {@code -J "two words"} the first operand is not the script, if a later word looks more like one. */
    private static int scriptIndex(List<String> arguments) {
        SubmitCommandLine.Scan scan = SubmitCommandLine.Scan.of(OptionTable.SBATCH, arguments);
        int first = scan.firstOperand();
        List<GivenOption> options = scan.components().get(scan.components().size() - 1);
        if (options.isEmpty()
                || !FREE_TEXT.contains(options.get(options.size() - 1).name())) {
            return first;
        }
        for (int i = first; i < arguments.size(); i++) {
            if (OptionScanner.looksLikeScript(arguments.get(i))
                    && !arguments.get(i).startsWith("-")) {
                return i;
            }
        }
        return first;
    }

    private static int wrapIndex(List<String> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            String name = OptionScanner.longName(arguments.get(i));
            if (name.length() >= 2 && "wrap".startsWith(name)) {
                return i;
            }
        }
        return -1;
    }

    private static List<String> wrapped(List<String> fromWrap) {
        List<String> command = new ArrayList<>();
        int equals = fromWrap.get(0).indexOf('=');
        if (equals >= 0 && equals + 1 < fromWrap.get(0).length()) {
            command.add(fromWrap.get(0).substring(equals + 1));
        }
        int next = 1;
        while (next < fromWrap.size()) {
            String word = fromWrap.get(next++);
            if (!AFTER_WRAP.contains(OptionScanner.longName(word))) {
                command.add(word);
            } else if (word.indexOf('=') < 0
                    && OptionTable.SBATCH
                                    .matching(OptionScanner.longName(word))
                                    .get(0)
                                    .arity()
                            == OptionTable.Arity.REQUIRED) {
                next++;
            }
        }
        return command;
    }
}

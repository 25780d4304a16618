package sadvise.cli;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import sadvise.cli.admin.AuditCommand;
import sadvise.cli.admin.DoctorCommand;
import sadvise.cli.admin.MailCommand;
import sadvise.cli.admin.OverrideCommand;
import sadvise.cli.admin.PolicyCommand;
import sadvise.cli.admin.StatusCommand;
import sadvise.cli.admin.StoreCommand;
import sadvise.cli.advise.CheckCommand;
import sadvise.cli.advise.ConvertCommand;
import sadvise.cli.advise.ExplainCommand;
import sadvise.cli.advise.FixCommand;
import sadvise.cli.advise.InboxCommand;
import sadvise.cli.advise.SubmitCommandHelp;
import sadvise.cli.advise.SubmitSteps;
import sadvise.cli.analyze.FitRiskCommand;
import sadvise.cli.analyze.HistoryCommand;
import sadvise.cli.analyze.JobCommand;
import sadvise.cli.analyze.ReplayCommand;
import sadvise.cli.analyze.ReportCommand;
import sadvise.cli.analyze.ScalingCommand;
import sadvise.cli.setup.CompletionCommand;
import sadvise.cli.setup.ConfigCommand;
import sadvise.cli.setup.InitCommand;
import sadvise.engine.FailureSummary;
import sadvise.job.InputException;
import sadvise.settings.NearestWord;
import sadvise.system.terminal.Terminal;
import sadvise.system.terminal.TerminalStyle;

/** The {@code sadvise} command. */
@Command(
        name = "sadvise",
        description = "Advice on the memory, time and CPUs that Slurm jobs ask for.",
        synopsisSubcommandLabel = "COMMAND",
        footer = {
            "  sadvise check job.sh       advise on a script, without submitting it",
            "  sadvise inbox              read advice that a pipeline did not show",
            "  sadvise explain mem-tier   learn why a rule fires",
            "",
            "\"sadvise COMMAND --help\" describes a command."
        })
public final class Main {
    /** A command, which is made only when it may be needed: picocli's reflection is slow in a cold JVM. */
    private record Entry(String name, Supplier<Object> command) {}

    private static final List<Entry> COMMANDS = List.of(
            new Entry("check", CheckCommand::new),
            new Entry("fix", FixCommand::new),
            new Entry("job", JobCommand::new),
            new Entry("scaling", ScalingCommand::new),
            new Entry("submit", SubmitCommandHelp::new),
            new Entry("history", HistoryCommand::new),
            new Entry("report", ReportCommand::new),
            new Entry("convert", ConvertCommand::new),
            new Entry("replay", ReplayCommand::new),
            new Entry("fit-risk", FitRiskCommand::new),
            new Entry("explain", ExplainCommand::new),
            new Entry("init", InitCommand::new),
            new Entry("config", ConfigCommand::new),
            new Entry("doctor", DoctorCommand::new),
            new Entry("completion", CompletionCommand::new),
            new Entry("policy", PolicyCommand::new),
            new Entry("audit", AuditCommand::new),
            new Entry("override", OverrideCommand::new),
            new Entry("status", StatusCommand::new),
            new Entry("mail", MailCommand::new),
            new Entry("store", StoreCommand::new),
            new Entry("inbox", InboxCommand::new));

    private final Terminal terminal;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        System.exit(run(Terminal.ofProcess(), arguments));
    }

    /** Runs a command, and gives its exit code. */
    public static int run(Terminal terminal, String... arguments) {
        try {
            Optional<Integer> step = SubmitSteps.run(terminal, List.of(arguments));
            if (step.isPresent()) {
                return step.get();
            }
            return commandLine(terminal, arguments.length == 0 ? "" : arguments[0])
                    .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        } catch (OutOfMemoryError e) {
            terminal.note(cure(e));
            return Subcommand.BAD_INPUT;
        } finally {
            terminal.out().flush();
            terminal.err().flush();
        }
    }

    Terminal terminal() {
        return terminal;
    }

    /** The command line with one command, or with all of them if none has that name. */
    public static CommandLine commandLine(Terminal terminal, String wanted) {
        CommandLine line = new CommandLine(new Main(terminal));
        List<Entry> named =
                COMMANDS.stream().filter(entry -> entry.name.equals(wanted)).toList();
        (named.isEmpty() ? COMMANDS : named).forEach(entry -> line.addSubcommand(entry.name, entry.command.get()));
        line.getCommandSpec()
                .version("sadvise "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        Stream.concat(Stream.of(line), line.getSubcommands().values().stream())
                .forEach(each -> each.getCommandSpec().usageMessage().footerHeading("%nExamples:%n"));
        TerminalStyle style = terminal.style();
        return line.setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(Math.max(55, Math.min(style.width(), 100)))
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        style.colour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((mistake, typed) -> misused(terminal, mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    terminal.note(
                            failure instanceof InputException
                                    ? String.valueOf(failure.getMessage())
                                    : unexpected(failure));
                    return Subcommand.BAD_INPUT;
                });
    }

    private static String unexpected(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(OutOfMemoryError.class::isInstance)
                .map(Main::cure)
                .findFirst()
                .orElseGet(() -> "a bug stopped this command; please report it: " + FailureSummary.describe(failure));
    }

    /** Java also says that it is out of memory when it may start no more threads. */
    private static String cure(Throwable outOfMemory) {
        return String.valueOf(outOfMemory.getMessage()).contains("native thread")
                ? "cannot start a thread; raise ulimit -u or ulimit -v, end other processes, or run sadvise in a job"
                : "out of memory; for more, set SADVISE_JAVA_OPTIONS=-Xmx4g, and raise ulimit -v if it is set";
    }

    private static int misused(Terminal terminal, CommandLine.ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String cause = String.valueOf(mistake.getMessage());
        if (mistake instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String word = unmatched.getUnmatched().get(0);
            if (unmatched.isUnknownOption()) {
                Object own = command.getCommandSpec().userObject();
                boolean forSbatch = own instanceof CheckCommand || own instanceof FixCommand;
                cause += forSbatch
                        ? "; options for sbatch go after --"
                        : NearestWord.hint(
                                word, command.getCommandSpec().optionsMap().keySet());
            } else if (!command.getSubcommands().isEmpty()) {
                cause = "there is no command \"" + word + "\""
                        + NearestWord.hint(word, command.getSubcommands().keySet());
            }
        }
        terminal.note(cause + "\nsee: " + command.getCommandSpec().qualifiedName() + " --help");
        return Subcommand.BAD_INPUT;
    }
}

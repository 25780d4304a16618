package sadvise.cli.analyze;

import java.io.File;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.scaling.ScalingReport;
import sadvise.analysis.scaling.ScalingRunFinder;
import sadvise.analysis.scaling.ScalingTrial;
import sadvise.analysis.scaling.ScalingTrialRunner;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.cli.option.SourceOptions;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.context.SbatchInvocation;
import sadvise.context.UserData;
import sadvise.history.Run;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.render.json.ScalingJson;
import sadvise.render.text.ScalingText;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.script.submit.CommandSignatures;
import sadvise.script.submit.SbatchReading;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.Terminal;
import sadvise.system.terminal.TerminalStyle;

@Command(
        name = "scaling",
        description = "Show how a job's speed and cost change with its CPUs, or run a test of that.",
        customSynopsis = "sadvise scaling [OPTIONS] SCRIPT [-- SBATCH_OPTIONS [ARGUMENTS]]",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sadvise scaling solve.sh --run 1,2,4,8   submit a test, and report on it",
            "  sadvise scaling solve.sh                 report on the runs so far",
            "  sadvise scaling solve.sh --run 1,2,4 -- --time=20 small.dat",
            "",
            "Exits 0, or 2 on bad usage or input, or if no trial completed."
        })
public final class ScalingCommand extends Subcommand {
    private static final int MOST_TRIALS = 32;
    private static final int MOST_CPUS = 1_000_000;

    @Parameters(paramLabel = "SCRIPT", description = "The job script. For a report, the job's name will do.")
    List<String> operands = new ArrayList<>();

    @Option(
            names = "--run",
            paramLabel = "COUNTS",
            description = "Submit the script once on each of these counts of CPUs, such as 1,2,4,8.")
    @Nullable
    String counts;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before submitting. Only a terminal is asked.")
    boolean yes;

    @Option(names = "--dry-run", description = "Show the trials and their cost, and submit nothing.")
    boolean dryRun;

    @Option(names = "--jobs", paramLabel = "IDS", description = "Report on these jobs only, such as 101,102,103.")
    @Nullable
    String jobs;

    @Mixin
    FormatOption format = new FormatOption();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        SbatchArguments words = SbatchArguments.split(operands, spec);
        if (words.own().size() != 1) {
            throw new InputException("name one script, as in: sadvise scaling solve.sh; its arguments go after --");
        }
        if (counts != null && (jobs != null || sources.user != null || !sources.isLive())) {
            throw new InputException(
                    "--run submits new jobs of your own, so it cannot go with --history, --jobs or --user");
        }
        if (counts == null && dryRun) {
            throw new InputException("--dry-run goes with --run");
        }
        String script = words.own().get(0);

        ScalingReport report =
                counts == null ? report(session, script, words) : test(session, script, parseCounts(counts), words);
        if (report != null) {
            session.terminal()
                    .out()
                    .print(
                            format.isJson()
                                    ? ScalingJson.of(report)
                                    : ScalingText.report(
                                            report, session.terminal().style()));
        }
        return report != null && counts != null && report.lines().isEmpty() ? BAD_INPUT : OK;
    }

    private @Nullable ScalingReport test(
            CommandSession session, String script, List<Integer> cpus, SbatchArguments words) throws InputException {
        Terminal terminal = session.terminal();
        if (!new File(script).isFile() && new File(script).exists()) {
            throw new InputException(script + ": not a regular file, and each trial must read it again");
        }
        SbatchReading reading = read(terminal, script, words);
        if (!reading.problems().isEmpty()) {
            throw new InputException("sbatch would refuse " + script + ": "
                    + reading.problems().get(0).cause());
        }
        SbatchReading.Component only = reading.components().get(0);
        if (reading.components().size() > 1) {
            throw new InputException(script + " is a heterogeneous job, which has no one count of CPUs to vary");
        }
        for (String unfit : List.of("wrap", "wait", "test-only", "clusters")) {
            if (only.option(unfit).isPresent()) {
                throw new InputException("a scaling test cannot run with --" + unfit);
            }
        }
        Cluster cluster = sources.cluster(session);
        if (!cluster.accounting().stored()) {
            throw new InputException("this cluster keeps no record of jobs, so a test could not be measured");
        }
        List<ScalingTrial> trials = ScalingTrial.plan(only.request(), User.named(terminal.userName()), cluster, cpus);
        PrintWriter plan = format.isJson() ? terminal.err() : terminal.out();
        plan.print(ScalingText.plan(script, trials, format.isJson() ? TerminalStyle.PLAIN : terminal.style()));
        plan.flush();
        if (dryRun || (!yes && terminal.inIsTerminal() && !terminal.confirm("Submit them?"))) {
            terminal.note("nothing was submitted");
            return null;
        }
        ScalingTrialRunner run = new ScalingTrialRunner(terminal.environment(), terminal.clock(), terminal::note);
        List<String> command = words.command(script);
        List<String> ids = run.submit(trials, words.options(), command);
        terminal.note("submitted " + String.join(", ", ids) + "; they go on if you press Ctrl-C"
                + "\n  to see the report later: sadvise scaling " + Escapes.shellWord(command.get(0)) + " --jobs "
                + String.join(",", ids) + "\n  to stop the test:        scancel " + String.join(" ", ids));
        List<Run> runs = run.follow(ids, trials);
        terminal.out().print(!format.isJson() ? "\n" : "");
        return ScalingReport.of(script, runs, only.request(), cluster);
    }

    private ScalingReport report(CommandSession session, String script, SbatchArguments words) throws InputException {
        Terminal terminal = session.terminal();
        List<String> ids = new ArrayList<>();
        for (String id : jobs == null ? List.<String>of() : SlurmValues.split(jobs, ",")) {
            ids.add(JobCommand.jobId(id));
        }
        Request request = new File(script).isFile()
                ? read(terminal, script, words).components().get(0).request()
                : null;
        UserData userData = sources.load(session);
        userData.skipNotes().forEach(terminal::note);
        List<Run> runs;
        if (ids.isEmpty()) {
            if (userData.runs().isEmpty()) {
                throw new InputException(
                        "the history of " + userData.user().name() + " is empty; to make one, add --run 1,2,4,8");
            }
            CommandSignature signature = CommandSignatures.of(
                    Stream.concat(Stream.of("sbatch"), words.submitting(script).stream())
                            .toList(),
                    terminal.workDir().toString());
            runs = ScalingRunFinder.runsOf(
                    userData.history(),
                    signature,
                    request == null ? script : request.name(),
                    words.command(script).size() > 1,
                    terminal::note);
            if (runs.isEmpty()) {
                throw new InputException("the history has no run of " + script + "; to test it, add --run 1,2,4,8");
            }
        } else {
            runs = sources.isLive()
                    ? new Sacct(session.slurm())
                            .byId(ids).stream().map(JobRecord::run).toList()
                    : userData.runs().stream()
                            .filter(run -> ids.contains(run.id()) || ids.contains(String.valueOf(run.arrayId())))
                            .toList();
            for (String id : ids) {
                if (runs.stream().noneMatch(run -> run.id().equals(id) || id.equals(run.arrayId()))) {
                    throw new InputException("there is no job " + id + " in the history");
                }
            }
        }
        return ScalingReport.of(script, runs, request, userData.cluster());
    }

    private static List<Integer> parseCounts(String list) throws InputException {
        List<Integer> counts = new ArrayList<>();
        for (String word : SlurmValues.split(list, ",")) {
            int count = word.strip().matches("\\d{1,7}") ? Integer.parseInt(word.strip()) : 0;
            if (count < 1 || count > MOST_CPUS) {
                throw new InputException("--run takes counts of CPUs, such as 1,2,4,8, and \""
                        + SlurmValues.excerpt(word, 20) + "\" is not one");
            }
            counts.add(count);
        }
        if (counts.size() > MOST_TRIALS) {
            throw new InputException("--run takes at most " + MOST_TRIALS + " counts");
        }
        return counts;
    }

    private static SbatchReading read(Terminal terminal, String script, SbatchArguments words) throws InputException {
        return SbatchInvocation.of(terminal, words.submitting(script), ScriptFile.textOf(script))
                .reading();
    }
}

package sadvise.cli.analyze;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.job.JobLookup;
import sadvise.analysis.scaling.ScalingReport;
import sadvise.analysis.scaling.ScalingRunFinder;
import sadvise.analysis.scaling.ScalingTrial;
import sadvise.analysis.scaling.ScalingTrialRunner;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FormatOption;
import sadvise.cli.option.SourceOptions;
import sadvise.cluster.Cluster;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.SbatchArguments;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.render.json.ScalingJson;
import sadvise.render.text.ScalingText;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.Terminal;
import sadvise.system.terminal.TerminalStyle;

@Command(
        name = "scaling",
        description = "Show how a job's speed and cost change with its CPUs, or run a test of that.",
        customSynopsis = "sadvise scaling [OPTIONS] SCRIPT [-- SBATCH_OPTIONS [ARGUMENTS]]",
        footer = {
            "  sadvise scaling solve.sh --run 1,2,4,8   submit a test, and report on it",
            "  sadvise scaling solve.sh                 report on the runs so far",
            "  sadvise scaling solve.sh --run 1,2,4 -- --time=20 small.dat",
            "",
            "Exits 0, or 2 on bad usage or input, or if no trial completed."
        })
public final class ScalingCommand extends Subcommand {
    private static final int MAX_TRIALS = 32;
    private static final int MAX_CPUS = 1_000_000;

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
        SbatchArguments words = splitForSbatch(operands);
        if (words.own().size() != 1) {
            throw new InputException("name one script, as in: sadvise scaling solve.sh; its arguments go after --");
        }
        DataSources data = sources.open(session);
        if (counts != null && (jobs != null || data.user() != null || !data.isLive())) {
            throw new InputException(
                    "--run submits new jobs of your own, so it cannot go with --history, --jobs or --user");
        }
        if (counts == null && dryRun) {
            throw new InputException("--dry-run goes with --run");
        }
        String script = words.own().get(0);

        ScalingReport report = counts == null
                ? ScalingRunFinder.report(data, script, words, jobIds())
                : test(data, script, parseCounts(counts), words);
        if (report == null) {
            return OK;
        }
        Terminal terminal = session.terminal();
        terminal.out().print(format.isJson() ? ScalingJson.of(report) : ScalingText.report(report, terminal.style()));
        return counts != null && report.lines().isEmpty() ? BAD_INPUT : OK;
    }

    /** Null if nothing was submitted. */
    private @Nullable ScalingReport test(DataSources data, String script, List<Integer> cpus, SbatchArguments words)
            throws InputException {
        Terminal terminal = data.terminal();
        Request request = ScalingTrial.requestOf(terminal, script, words);
        Cluster cluster = data.cluster();
        List<ScalingTrial> trials = ScalingTrial.plan(request, User.named(terminal.userName()), cluster, cpus);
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
        return ScalingReport.of(script, runs, true, request, cluster);
    }

    private List<String> jobIds() throws InputException {
        List<String> ids = new ArrayList<>();
        for (String id : jobs == null ? List.<String>of() : SlurmValues.split(jobs, ",")) {
            ids.add(JobLookup.parseId(id));
        }
        return ids;
    }

    private static List<Integer> parseCounts(String list) throws InputException {
        List<Integer> counts = new ArrayList<>();
        for (String word : SlurmValues.split(list, ",")) {
            int count = word.strip().matches("\\d{1,7}") ? Integer.parseInt(word.strip()) : 0;
            if (count < 1 || count > MAX_CPUS) {
                throw new InputException("--run takes counts of CPUs, such as 1,2,4,8, and \""
                        + SlurmValues.excerpt(word, 20) + "\" is not one");
            }
            counts.add(count);
        }
        if (counts.size() > MAX_TRIALS) {
            throw new InputException("--run takes at most " + MAX_TRIALS + " counts");
        }
        return counts;
    }
}

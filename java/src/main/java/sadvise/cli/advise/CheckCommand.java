package sadvise.cli.advise;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.check.CheckReport;
import sadvise.analysis.check.ScriptAnalysis;
import sadvise.cli.Subcommand;
import sadvise.cli.option.LsfOptions;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.context.UserAdvisor;
import sadvise.context.UserData;
import sadvise.context.UserDataLoader;
import sadvise.engine.FailureSummary;
import sadvise.job.InputException;
import sadvise.render.json.AdviceJson;
import sadvise.render.text.CheckReportText;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Terminal;

@Command(
        name = "check",
        description = "Advise on Slurm, PBS and LSF job scripts without submitting them.",
        customSynopsis = "sadvise check [OPTIONS] SCRIPT... [-- SBATCH_OPTIONS [ARGUMENTS]]",
        footer = {
            "  sadvise check align.sh",
            "  sadvise check --why align.sh -- --mem=64G sample42.fq",
            "  sadvise check --history jobs.txt --cluster nodes.txt align.sh",
            "  sadvise check --format lines jobs/*.sh",
            "  sadvise check --lsf-mem-per-slot --history old-logs/ align.lsf",
            "",
            "Exits 0 with no warning, 1 with warnings, and 2 on bad usage or input."
        })
public final class CheckCommand extends Subcommand {
    enum Format {
        TEXT,
        JSON,
        LINES
    }

    @Parameters(paramLabel = "SCRIPT", description = "A job script of up to 1 MiB, or - for standard input.")
    List<String> operands = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "text (the default), json (a line for each script), or lines (file:line: message, for editors).")
    Format format = Format.TEXT;

    @Option(names = "--why", description = "Show the runs that were compared, and each step to the number.")
    boolean why;

    @Option(
            names = "--scheduler",
            paramLabel = "NAME",
            description = "Whose rules to read by: slurm, pbs or lsf. By default each script's directives tell.")
    @Nullable
    Scheduler scheduler;

    @Option(
            names = "--only-jobs",
            description = "Skip files that have no #SBATCH, #PBS or #BSUB line, as a commit hook should.")
    boolean onlyJobs;

    @Mixin
    LsfOptions lsf = new LsfOptions();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        SbatchArguments words = splitForSbatch(operands);
        if (words.own().isEmpty()) {
            throw new InputException("name a script to check, as in: sadvise check job.sh");
        }
        Terminal terminal = session.terminal();
        lsf.applyTo(session);
        UserAdvisor advisor = null;
        int status = OK;
        for (String script : words.own()) {
            String text;
            Scheduler reader;
            try {
                text = ScriptFile.textOf(script, terminal.in());
                reader = scheduler != null ? scheduler : Scheduler.of(script, text);
            } catch (InputException e) {
                status = failed(terminal, script, String.valueOf(e.getMessage()));
                continue;
            }
            if (onlyJobs && !Scheduler.hasDirective(text)) {
                continue;
            }
            // Slurm is asked only once there is a script to check.
            advisor = advisor != null
                    ? advisor
                    : new UserAdvisor(session, UserDataLoader.loadAvailable(sources.open(session)));
            try {
                List<CheckReport> reports = ScriptAnalysis.check(advisor, script, text, reader, words);
                status = Math.max(status, print(reports, advisor.data(), terminal));
            } catch (RuntimeException e) {
                status = failed(
                        terminal,
                        script,
                        script + ": a bug stopped its check; please report it: " + FailureSummary.describe(e));
            }
        }
        return status;
    }

    /** Prints one script's reports, and gives their exit code. */
    private int print(List<CheckReport> reports, UserData userData, Terminal terminal) {
        for (CheckReport report : reports) {
            String shown = switch (format) {
                case JSON -> AdviceJson.line(report, userData.skipped(), why);
                case LINES -> CheckReportText.forEditors(report);
                case TEXT -> CheckReportText.forPeople(report, reports.size() > 1, terminal.style(), why);
            };
            terminal.out().print(shown);
        }
        return reports.stream().anyMatch(CheckReport::warns) ? WARNINGS : OK;
    }

    private int failed(Terminal terminal, String script, String cause) {
        terminal.note(cause);
        if (format == Format.JSON) {
            terminal.out().print(AdviceJson.failure(script, cause));
        }
        return BAD_INPUT;
    }
}

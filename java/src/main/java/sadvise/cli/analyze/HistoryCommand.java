package sadvise.cli.analyze;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sadvise.analysis.history.FamilySummary;
import sadvise.analysis.history.UserHistorySummary;
import sadvise.cli.Subcommand;
import sadvise.cli.option.FilterOptions;
import sadvise.cli.option.SourceOptions;
import sadvise.cli.option.TableFormat;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.job.InputException;
import sadvise.render.export.HistoryExport;
import sadvise.render.export.ProfileExport;
import sadvise.render.export.SettingsExport;
import sadvise.render.export.ShellExport;
import sadvise.render.export.WorkflowExport;
import sadvise.render.text.HistoryText;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;
import sadvise.system.OutputFile;
import sadvise.system.terminal.Terminal;
import sadvise.system.terminal.TerminalStyle;

@Command(
        name = "history",
        description = "List your kinds of job, the most wasteful first, with the request to make next.",
        footer = {
            "  sadvise history",
            "  sadvise history --since 30d --name 'align*' --state oom,timeout",
            "  sadvise history --format csv >jobs.csv",
            "  sadvise history --export nextflow -o resources.config",
            "  sadvise history --export profile -o lab.toml"
        })
public final class HistoryCommand extends Subcommand {
    private static final int SHOWN_ON_A_TERMINAL = 25;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), csv, or json (a line for each kind).")
    @Nullable
    TableFormat format;

    @Option(
            names = "--export",
            paramLabel = "FORM",
            description =
                    "Write the suggested settings instead: sh (a config.sh to source), nextflow, snakemake (or snakemake7, snakemake8), submitit, dask, or profile (for colleagues, with no personal data).")
    @Nullable
    String export;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file, instead of standard output.")
    @Nullable
    Path output;

    @Option(
            names = "--all",
            description = "On a terminal, list every kind, and not only the first " + SHOWN_ON_A_TERMINAL + ".")
    boolean all;

    @Mixin
    FilterOptions filters = new FilterOptions();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        String form = export == null ? null : form(export);
        if (form != null && format != null) {
            throw new InputException("--export and --format each choose the output; give one of them");
        }
        DataSources data = sources.open(session);
        Path file = output == null || OutputFile.isStandardOutput(output) ? null : output;
        if (file != null) {
            OutputFile.check(file, data.files());
        }
        UserHistorySummary summary = UserHistorySummary.load(data, filters.toFilter(data));
        List<FamilySummary> families = summary.families();
        if (families.isEmpty()) {
            String cause = summary.whyEmpty();
            if (form != null || file != null) {
                throw new InputException(cause + "; nothing was written");
            }
            terminal.note(cause);
        }
        String text = form != null
                ? exported(form, summary, terminal)
                : switch (Objects.requireNonNullElse(format, TableFormat.TEXT)) {
                    case TEXT ->
                        file == null
                                ? table(families, terminal)
                                : HistoryText.of(families, families.size(), TerminalStyle.PLAIN);
                    case CSV -> HistoryExport.of(families).csv();
                    case JSON -> HistoryExport.of(families).json();
                };
        if (file == null) {
            terminal.out().print(text);
        } else {
            OutputFile.write(file, text);
        }
        return OK;
    }

    private String table(List<FamilySummary> families, Terminal terminal) {
        int shown = terminal.outIsTerminal() && !all ? SHOWN_ON_A_TERMINAL : families.size();
        return families.isEmpty() ? "" : HistoryText.of(families, shown, terminal.style());
    }

    private String exported(String word, UserHistorySummary summary, Terminal terminal) throws InputException {
        List<FamilySummary> families = summary.families();
        SettingsExport form = switch (word) {
            case "sh" -> new ShellExport();
            case "profile" -> new ProfileExport();
            default -> workflowExport(word, summary, terminal);
        };
        List<FamilySummary> picked = form.exportable(
                families.stream().filter(FamilySummary::comparable).toList());
        if (picked.isEmpty()) {
            throw new InputException("there is nothing to export, as this form leaves out " + form.leavesOut());
        }
        if (picked.size() < families.size()) {
            terminal.note("exported " + picked.size() + " of " + families.size()
                    + " kinds of job; this form leaves out " + form.leavesOut());
        }
        picked.stream()
                .map(family -> WorkflowStep.of(family.latest()))
                .filter(step -> step != null && !step.tellsJobsApart())
                .findFirst()
                .ifPresent(step -> terminal.note("jobs named " + step.name()
                        + " may each do other work, so they get no cut; give each kind of work a job name of its own"));
        return form.write(picked);
    }

    private WorkflowExport workflowExport(String word, UserHistorySummary summary, Terminal terminal)
            throws InputException {
        String directory = terminal.workDir().toString();
        WorkflowEngine engine = word.equals("snakemake")
                ? WorkflowExport.snakemakeOf(summary.families(), directory)
                : WorkflowEngine.valueOf(word.toUpperCase(Locale.ROOT));
        if (engine == WorkflowEngine.SNAKEMAKE7 && String.valueOf(output).matches(".*\\.ya?ml")) {
            throw new InputException("a profile of Snakemake 7 cannot ask for more on a retry, so this export is a file"
                    + " to include; write it with -o sadvise.smk, or use --export snakemake8");
        }
        return new WorkflowExport(engine, summary.cluster(), directory);
    }

    private static String form(String typed) throws InputException {
        String word = typed.toLowerCase(Locale.ROOT);
        return switch (word) {
            case "sh", "shell", "config.sh" -> "sh";
            case "dask", "dask-jobqueue" -> "dask";
            case "nextflow", "snakemake", "snakemake7", "snakemake8", "submitit", "profile" -> word;
            default ->
                throw new InputException("--export must be sh, nextflow, snakemake, snakemake7, snakemake8, submitit,"
                        + " dask or profile, not \"" + typed + "\"; name the file with --output");
        };
    }
}

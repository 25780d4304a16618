package sadvise.render.text;

import sadvise.notify.MessagePart;
import sadvise.notify.StepAdvice;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** The advice on a run of a workflow: each step's settings and their reasons, then the command that exports them. */
final class WorkflowText {
    private WorkflowText() {}

    static String of(MessagePart.Workflow run, TerminalStyle style) {
        WorkflowEngine engine = run.engine();
        StringBuilder text =
                new StringBuilder(new AdviceText(style).line(engine.title() + " run in " + run.directory()));
        for (StepAdvice step : run.steps()) {
            String settings = String.join(" ", step.settings());
            text.append(style.paragraph(engine.describe(step.name()) + ": " + settings, 2, 6));
            step.reasons().forEach(reason -> text.append(style.paragraph(reason, 4, 6)));
            if (!step.applied().isEmpty()) {
                text.append(style.paragraph("its jobs were submitted with " + String.join(" ", step.applied()), 4, 6));
            }
        }
        if (run.steps().size() == MessagePart.Workflow.MOST_STEPS) {
            text.append(style.paragraph("These are the costliest; the export has every step.", 2, 2));
        }
        if (run.steps().stream().anyMatch(step -> !step.settings().isEmpty())) {
            text.append(style.paragraph("To apply it, once the run has ended:", 2, 2))
                    .append("    ")
                    .append(style.green(Escapes.text(command(run))))
                    .append('\n')
                    .append(style.paragraph(nextStep(engine), 2, 2));
        }
        return text.toString();
    }

    private static String command(MessagePart.Workflow run) {
        String export = "sadvise history --export " + run.engine().word() + " -o ";
        String there = "cd " + Escapes.shellWord(run.directory()) + " && ";
        return switch (run.engine()) {
            case SNAKEMAKE7 -> there + export + "sadvise.smk";
            case SNAKEMAKE8 -> there + "mkdir -p sadvise && " + export + "sadvise/config.yaml";
            case NEXTFLOW -> export + "sadvise.config";
            case SUBMITIT -> export + "sadvise_submitit.py";
            case DASK -> export + "sadvise_dask.py";
        };
    }

    private static String nextStep(WorkflowEngine engine) {
        return switch (engine) {
            case SNAKEMAKE7 ->
                "Then, with that file beside the Snakefile, end the Snakefile with: include: \"sadvise.smk\"";
            case SNAKEMAKE8 -> "Then run snakemake with --workflow-profile sadvise";
            case NEXTFLOW -> "Then run nextflow with -c sadvise.config";
            case SUBMITIT -> "Then submit with sadvise_submitit.map_array(executor, NAME, function, inputs)";
            case DASK -> "Then start the cluster with sadvise_dask.run(NAME, work, jobs=N, cores=...)";
        };
    }
}

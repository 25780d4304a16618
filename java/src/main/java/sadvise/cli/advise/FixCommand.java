package sadvise.cli.advise;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.check.ScriptAnalysis;
import sadvise.cli.Subcommand;
import sadvise.cli.option.SourceOptions;
import sadvise.context.CommandSession;
import sadvise.context.SbatchArguments;
import sadvise.context.UserAdvisor;
import sadvise.context.UserDataLoader;
import sadvise.job.Change;
import sadvise.job.InputException;
import sadvise.job.Request;
import sadvise.render.manual.RulePageRenderer;
import sadvise.render.text.AdviceText;
import sadvise.render.text.FixText;
import sadvise.rule.script.FixedScript;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.script.submit.SbatchReading;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "fix",
        description = "Write the suggested values and repairs into job scripts. Shows a diff, and asks first.",
        customSynopsis = "sadvise fix [OPTIONS] SCRIPT... [-- SBATCH_OPTIONS [ARGUMENTS]]",
        footer = {
            "  sadvise fix align.sh",
            "  sadvise fix --write --only mem-over,time-over jobs/*.sh",
            "  sadvise fix --set mem=4G align.sh",
            "  sadvise fix align.sh -- --partition=short sample42.fq",
            "",
            "Exits 0 when the changes are written or there are none, 1 when they are only shown, and 2 on bad usage or input."
        })
public final class FixCommand extends Subcommand {
    @Parameters(paramLabel = "SCRIPT", description = "A job script of up to 1 MiB.")
    List<String> operands = new ArrayList<>();

    @Option(names = "--write", description = "Write the changes without asking.")
    boolean write;

    @Option(
            names = "--only",
            paramLabel = "RULE",
            split = ",",
            description =
                    "Fix only this rule's findings, even if that changes the count of tasks or GPUs. May be repeated.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "OPTION=VALUE",
            description = "Write just this memory or time limit, such as mem=4G or time=2:00:00. May be repeated.")
    List<String> set = new ArrayList<>();

    @Option(
            names = "--scheduler",
            paramLabel = "NAME",
            description = "With slurm, fix a script for sbatch although it has only #PBS or #BSUB lines.")
    @Nullable
    Scheduler scheduler;

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Override
    protected int run(CommandSession session) throws InputException {
        SbatchArguments words = splitForSbatch(operands);
        if (words.own().isEmpty() || words.own().contains("-")) {
            throw new InputException("name a script's file to fix, as in: sadvise fix job.sh");
        }
        for (String rule : only) {
            RulePageRenderer.requireRule(rule);
        }
        if (!set.isEmpty() && !only.isEmpty()) {
            throw new InputException("--set writes only its own value, so it cannot stand beside --only");
        }
        List<Change> limits = new ArrayList<>();
        for (String option : set) {
            limits.add(limitIn(option));
        }
        Terminal terminal = session.terminal();
        UserAdvisor advisor = null;
        int status = OK;
        for (String script : words.own()) {
            ScriptFile file;
            Scheduler owner;
            try {
                file = ScriptFile.read(terminal.workDir(), script);
                owner = scheduler != null ? scheduler : Scheduler.of(script, file.text());
            } catch (InputException e) {
                terminal.note(String.valueOf(e.getMessage()));
                status = BAD_INPUT;
                continue;
            }
            if (owner != Scheduler.SLURM) {
                say(
                        terminal,
                        script + ": unchanged, as it is written for " + owner.title()
                                + "; sadvise check suggests values in its own syntax, and sadvise convert rewrites it for Slurm");
                continue;
            }
            advisor = advisor != null
                    ? advisor
                    : new UserAdvisor(session, UserDataLoader.loadAvailable(sources.open(session)));
            FixedScript fix = limits.isEmpty()
                    ? ScriptAnalysis.fix(advisor, script, file.text(), words, only)
                    : ScriptAnalysis.set(advisor, script, file.text(), words, limits);
            terminal.out().print(FixText.of(script, file.text(), fix, terminal.style()));
            status = Math.max(status, fix.repaired().isEmpty() ? OK : save(terminal, script, file, fix));
        }
        return status;
    }

    private static Change limitIn(String option) throws InputException {
        SbatchReading reading = SbatchReading.read(null, "", List.of("--" + option), Map.of());
        Request request = reading.components().get(0).request();
        Duration time = request.time() == null ? null : request.time().length();
        if (request.memory() != null) {
            return new Change.OfMemory(request.memory());
        }
        if (time != null) {
            return new Change.OfTime(time);
        }
        throw new InputException(
                "--set takes a memory or time limit, such as mem=4G, mem-per-cpu=2G or time=2:00:00, not \""
                        + Escapes.text(option) + "\"");
    }

    private int save(Terminal terminal, String script, ScriptFile file, FixedScript fix) {
        try {
            if (!write && !terminal.confirm("Write these changes to " + Escapes.text(script) + "?")) {
                say(
                        terminal,
                        script + ": unchanged" + (terminal.inIsTerminal() ? "" : "; --write makes these changes"));
                return WARNINGS;
            }
            int otherLinks = file.replace(fix.text());
            say(terminal, script + ": written" + (otherLinks == 0 ? "" : "; its other hard links keep the old text"));
            return OK;
        } catch (InputException e) {
            terminal.note(String.valueOf(e.getMessage()));
            return BAD_INPUT;
        }
    }

    private static void say(Terminal terminal, String message) {
        terminal.out().print(new AdviceText(terminal.style()).line(message));
    }
}

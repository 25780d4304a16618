package sadvise.rule.script.directive;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;
import sadvise.rule.script.ScriptFinding;
import sadvise.rule.script.ScriptRule;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.script.option.DirectiveEditor;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.option.SbatchError;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;
import sadvise.script.text.Words;

/** Directives and variables of PBS or LSF in a script that goes to Slurm. */
public final class ForeignDirective implements ScriptRule {
    private static final Map<String, String> VARIABLES = Words.pairs("""
            PBS_O_WORKDIR=SLURM_SUBMIT_DIR PBS_JOBID=SLURM_JOB_ID PBS_JOBNAME=SLURM_JOB_NAME
            PBS_ARRAYID=SLURM_ARRAY_TASK_ID PBS_ARRAY_INDEX=SLURM_ARRAY_TASK_ID PBS_NUM_NODES=SLURM_JOB_NUM_NODES
            PBS_NUM_PPN=SLURM_CPUS_ON_NODE PBS_NP=SLURM_NTASKS PBS_O_HOST=SLURM_SUBMIT_HOST
            PBS_QUEUE=SLURM_JOB_PARTITION PBS_NODEFILE= LS_SUBCWD=SLURM_SUBMIT_DIR LSB_JOBID=SLURM_JOB_ID
            LSB_JOBNAME=SLURM_JOB_NAME LSB_JOBINDEX=SLURM_ARRAY_TASK_ID LSB_DJOB_NUMPROC=SLURM_NTASKS
            LSB_QUEUE=SLURM_JOB_PARTITION LSB_HOSTS= LSB_DJOB_HOSTFILE=
            """);
    private static final Pattern USE = Pattern.compile("\\$\\{?((?:PBS|LSB|LS)_[A-Z_]+)(?![a-z\\d])");
    private static final Pattern DROPPED =
            Pattern.compile("(?m)^#PBS\\s[^#\\n]{0,500}?\\b(pmem|pvmem|vmem|ngpus|procs|ompthreads)=");
    private static final Pattern FIRST_LINE = Pattern.compile("(?m)^#(PBS|BSUB)[ \\t]+-");
    private static final Pattern HOURS_AND_MINUTES = Pattern.compile("(\\d{1,5}):(\\d{1,2})");
    private static final Set<String> RESOURCES =
            Set.of("time", "mem", "mem-per-cpu", "nodes", "ntasks", "partition", "array", "gres");
    private static final String CONVERT = "; sadvise convert rewrites the script for Slurm";

    @Override
    public String name() {
        return "foreign-directive";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        return Stream.concat(lines(context).stream(), variables(context).stream())
                .toList();
    }

    private Optional<ScriptFinding> lines(ScriptRuleInputs context) {
        if ((!context.text().contains("#PBS") && !context.text().contains("#BSUB"))
                || context.option("ignore-pbs").isPresent()) {
            return Optional.empty();
        }
        // A script with directives for both schedulers needs only to keep sbatch from reading the other's.
        boolean portable = !context.reading().directives().isEmpty();
        String remedy = portable ? "; add #SBATCH --ignore-pbs" : CONVERT;
        List<TextEdit> edits = portable
                ? List.of(new DirectiveEditor(context.text()).add(new SlurmOption("ignore-pbs", "")))
                : List.of();
        for (SbatchError problem : context.problems()) {
            if (problem.origin() instanceof OptionOrigin.Directive at && at.dialect() != OptionOrigin.Dialect.SBATCH) {
                String message =
                        "sbatch reads #" + at.dialect() + " lines too, and refuses this one: " + problem.cause();
                return Optional.of(new ScriptFinding(finding(Severity.ERROR, message + remedy, 1, at.line()), edits));
            }
        }
        if (portable) {
            return overridesOwnOption(context)
                    .map(found -> new ScriptFinding(found, edits))
                    .or(() -> minutesForHours(context));
        }
        return minutesForHours(context).or(() -> partlyRead(context).map(ScriptFinding::new));
    }

    private Optional<Finding> overridesOwnOption(ScriptRuleInputs context) {
        for (GivenOption own : context.reading().directives()) {
            GivenOption inForce = context.option(own.name()).orElse(own);
            if (RESOURCES.contains(own.name())
                    && inForce.origin() instanceof OptionOrigin.Directive at
                    && at.dialect() != OptionOrigin.Dialect.SBATCH
                    && !ResolvedOptions.toRequest(List.of(own.option()))
                            .equals(ResolvedOptions.toRequest(List.of(inForce.option())))) {
                String message = "this #" + at.dialect() + " line overrides the script's own --" + own.name();
                return Optional.of(finding(Severity.WARNING, message + "; add #SBATCH --ignore-pbs", 0.8, at.line()));
            }
        }
        return Optional.empty();
    }

    private Optional<ScriptFinding> minutesForHours(ScriptRuleInputs context) {
        GivenOption time = context.option("time").orElse(null);
        if (time == null
                || !(time.origin() instanceof OptionOrigin.Directive at)
                || at.dialect() != OptionOrigin.Dialect.BSUB) {
            return Optional.empty();
        }
        Matcher match = HOURS_AND_MINUTES.matcher(time.value());
        Duration meant = match.matches()
                ? Duration.ofHours(Long.parseLong(match.group(1))).plusMinutes(Long.parseLong(match.group(2)))
                : Duration.ZERO;
        if (meant.isZero()) {
            return Optional.empty();
        }
        // Plain minutes mean the same to both schedulers.
        String message = "sbatch reads LSF's -W " + time.value() + " as minutes and seconds; write -W "
                + meant.toMinutes() + ", or use sadvise convert";
        List<TextEdit> edits = at.valueStart() < 0
                ? List.of()
                : List.of(new TextEdit(new Span(at.valueStart(), at.end()), Long.toString(meant.toMinutes())));
        return Optional.of(new ScriptFinding(finding(Severity.WARNING, message, 0.95, at.line()), edits));
    }

    private Optional<Finding> partlyRead(ScriptRuleInputs context) {
        Matcher dropped = DROPPED.matcher(context.text());
        Matcher first = FIRST_LINE.matcher(context.text());
        if (dropped.find()) {
            String message = "sbatch drops PBS's " + dropped.group(1) + " without a word" + CONVERT;
            return Optional.of(
                    finding(Severity.WARNING, message, 0.7, context.lines().numberAt(dropped.start())));
        }
        boolean isRead = context.reading().components().get(0).options().values().stream()
                .anyMatch(given -> given.origin() instanceof OptionOrigin.Directive);
        if (!isRead || !first.find()) {
            return Optional.empty();
        }
        String message = "sbatch reads #" + first.group(1) + " lines only in part" + CONVERT;
        return Optional.of(
                finding(Severity.WARNING, message, 0.3, context.lines().numberAt(first.start())));
    }

    private Optional<ScriptFinding> variables(ScriptRuleInputs context) {
        String text = context.text();
        if ((!text.contains("PBS_") && !text.contains("LSB_") && !text.contains("LS_SUBCWD"))
                || !context.body().script().understood()) {
            return Optional.empty();
        }
        Map<String, Integer> unset = unsetVariables(context.body().script());
        if (unset.isEmpty()) {
            return Optional.empty();
        }
        List<TextEdit> edits = new ArrayList<>();
        Matcher use = USE.matcher(text);
        while (use.find()) {
            String own = VARIABLES.getOrDefault(use.group(1), "");
            String line = context.lines().text(context.lines().numberAt(use.start()));
            if (unset.containsKey(use.group(1)) && !own.isEmpty() && !line.startsWith("#")) {
                edits.add(new TextEdit(new Span(use.start(1), use.end(1)), own));
            }
        }
        Map.Entry<String, Integer> first = unset.entrySet().iterator().next();
        String own = VARIABLES.getOrDefault(first.getKey(), "");
        String message = "Slurm does not set $" + first.getKey()
                + (own.isEmpty() ? "; scontrol show hostnames lists the job's nodes" : "; write $" + own);
        return Optional.of(new ScriptFinding(finding(Severity.WARNING, message, 0.7, first.getValue()), edits));
    }

    /** The line of each foreign variable's first use. A script that sets, tests or gives a default for one knows that it may be unset. */
    private static Map<String, Integer> unsetVariables(ShellScript script) {
        Map<String, Integer> used = new LinkedHashMap<>();
        Set<String> guarded = new HashSet<>();
        for (ShellCommand command : script.commands()) {
            command.assignments().forEach(assignment -> guarded.add(assignment.name()));
            boolean tests = List.of("[", "[[", "test").contains(command.program());
            List<ShellWord> words = new ArrayList<>(command.words());
            words.addAll(command.inputs());
            words.addAll(command.outputs());
            command.assignments().forEach(assignment -> words.add(assignment.value()));
            boolean namesBoth =
                    command.words().stream().anyMatch(word -> word.raw().startsWith("$SLURM_"));
            for (String raw : words.stream().map(ShellWord::raw).distinct().toList()) {
                Matcher use = USE.matcher(raw);
                while (use.find()) {
                    boolean hasDefault = use.group().contains("{")
                            && use.end() < raw.length()
                            && ":-+=".indexOf(raw.charAt(use.end())) >= 0;
                    if (tests || hasDefault) {
                        // One such test chooses a branch for all of that scheduler's variables.
                        return Map.of();
                    }
                    if (VARIABLES.containsKey(use.group(1))
                            && !raw.startsWith("'")
                            && !List.of("echo", "printf").contains(command.program())
                            && !namesBoth) {
                        used.putIfAbsent(use.group(1), command.line());
                    }
                }
            }
        }
        used.keySet().removeAll(guarded);
        return used;
    }

    private Finding finding(Severity severity, String message, double cost, int line) {
        return Finding.of(name(), severity, FindingTopic.SCRIPT, message, cost).atLine(line);
    }
}

package sadvise.rule.script;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Digest;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.rule.script.parallel.CountVariables;
import sadvise.script.option.DirectiveEditor;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.submit.SbatchReading;
import sadvise.script.text.TextEdit;

/**
 * Repairs a script one step at a time, and has it reviewed again after each: fixing a directive changes the request,
 * and a changed request changes what the body should say.
 *
 * @param only the rules that the user named, whose suggestions may change the count of tasks or GPUs; empty for all rules
 */
public record ScriptFixer(Function<String, ScriptAdvice> reviewer, List<String> only) {
    private static final int MAX_STEPS = 100;
    /** What decides the request is repaired before the request is sized, and what follows from it afterwards. */
    private static final List<String> BEFORE_SIZING = List.of(
            "directive-invalid",
            "directive-ignored",
            "foreign-directive",
            "unit-suspect",
            "no-launcher",
            "threads-may-span",
            "launcher-repeated",
            "launcher-nodes",
            "lightning-tasks",
            "gpu-missing",
            "gpus-over",
            "gpus-under");

    private static final List<String> AFTER_SIZING =
            List.of("workers-over", "threads-over", "threads-under", "heap-over-mem");

    private record ComponentFinding(int component, Finding finding) {}

    public FixedScript fix(String original) {
        String text = original;
        ScriptAdvice review = reviewer.apply(text);
        List<Finding> repaired = new ArrayList<>();
        Set<String> seen = new HashSet<>(Set.of(Digest.of(text)));
        boolean followedHistory = false;
        boolean changed = true;
        for (int steps = 0; changed && steps < MAX_STEPS; steps++) {
            changed = false;
            List<ScriptFinding> diagnoses = ScriptRules.diagnose(review.context());
            for (List<ComponentFinding> step : steps(items(review, followedHistory, repaired), review.context())) {
                String next = TextEdit.apply(text, edits(step, diagnoses, review.context()));
                if (!next.equals(text) && seen.add(Digest.of(next))) {
                    step.forEach(item -> repaired.add(item.finding()));
                    followedHistory |=
                            step.stream().anyMatch(item -> item.finding().basis() != null);
                    text = next;
                    review = reviewer.apply(text);
                    changed = true;
                    break;
                }
            }
        }
        ScriptRuleInputs last = review.context();
        return new FixedScript(
                text,
                repaired,
                items(review, followedHistory, repaired).stream()
                        .map(item -> new FixedScript.Unfixed(item.finding(), whyNotFixable(item, last)))
                        .toList());
    }

    /** History's advice goes only part of the way down, on purpose. Taking it twice over would undo that caution. */
    private List<ComponentFinding> items(ScriptAdvice review, boolean followedHistory, List<Finding> repaired) {
        // The heap follows a change of memory, whichever rule was named for that.
        boolean changedMemory = repaired.stream()
                .flatMap(finding -> finding.suggest().stream())
                .anyMatch(Change.OfMemory.class::isInstance);
        return IntStream.range(0, review.findings().size())
                .boxed()
                .flatMap(component -> review.findings().get(component).stream()
                        .map(finding -> new ComponentFinding(component, finding)))
                .filter(item -> (only.isEmpty()
                                || only.contains(item.finding().rule())
                                || (changedMemory && item.finding().rule().equals("heap-over-mem")))
                        && !(followedHistory && item.finding().basis() != null))
                .toList();
    }

    /** The suggestions on sizes hold together, so they are one step. */
    private List<List<ComponentFinding>> steps(List<ComponentFinding> items, ScriptRuleInputs context) {
        List<ComponentFinding> open = items.stream()
                .filter(item -> whyNotFixable(item, context).isEmpty())
                .toList();
        List<ComponentFinding> sizing = open.stream()
                .filter(item -> !item.finding().suggest().isEmpty()
                        && !BEFORE_SIZING.contains(item.finding().rule())
                        && !AFTER_SIZING.contains(item.finding().rule()))
                .toList();
        return Stream.of(oneByOne(open, BEFORE_SIZING), List.of(sizing), oneByOne(open, AFTER_SIZING))
                .flatMap(List::stream)
                .toList();
    }

    private static List<List<ComponentFinding>> oneByOne(List<ComponentFinding> items, List<String> rules) {
        return rules.stream()
                .flatMap(rule ->
                        items.stream().filter(item -> item.finding().rule().equals(rule)))
                .map(List::of)
                .toList();
    }

    private static List<TextEdit> edits(
            List<ComponentFinding> step, List<ScriptFinding> diagnoses, ScriptRuleInputs context) {
        List<TextEdit> edits = new ArrayList<>();
        Request after = context.request();
        for (ComponentFinding item : step) {
            Finding finding = item.finding();
            diagnoses.stream()
                    .filter(found -> found.finding().message().equals(finding.message())
                            && Objects.equals(found.finding().line(), finding.line()))
                    .forEach(found -> edits.addAll(found.edits()));
            for (Change change : finding.suggest()) {
                DirectiveEditor editor = new DirectiveEditor(context.text());
                GivenOption given = given(item, change, context).orElse(null);
                if (given == null) {
                    edits.add(editor.add(change.option()));
                } else if (given.origin() instanceof OptionOrigin.Directive at
                        && !given.option().equals(change.option())) {
                    edits.add(editor.replace(at, change.option()));
                }
                after = item.component() == 0 ? after.with(change) : after;
            }
        }
        if (!after.equals(context.request())) {
            edits.addAll(CountVariables.editsFor(context, after));
        }
        return edits;
    }

    private static Optional<GivenOption> given(ComponentFinding item, Change change, ScriptRuleInputs context) {
        return context.reading()
                .components()
                .get(item.component())
                .option(change.option().name());
    }

    /** Why a directive would not bring a finding's suggestions about; empty if it would. */
    private String whyNotFixable(ComponentFinding item, ScriptRuleInputs context) {
        List<SbatchReading.Component> components = context.reading().components();
        for (Change change : item.finding().suggest()) {
            String option = "--" + change.option().name();
            GivenOption given = given(item, change, context).orElse(null);
            OptionOrigin origin = given == null ? null : given.origin();
            if (given != null && given.option().equals(change.option())) {
                continue;
            }
            if (origin instanceof OptionOrigin.Arguments) {
                return option + " comes from the command line, which beats any directive: change it there";
            }
            if (origin instanceof OptionOrigin.Environment from) {
                return option + " comes from " + from.variable()
                        + " in the environment, which beats any directive: change it there";
            }
            if (origin instanceof OptionOrigin.Directive at && at.dialect() != OptionOrigin.Dialect.SBATCH) {
                return option + " comes from the #" + at.dialect() + " line " + at.line()
                        + ", which beats any #SBATCH: change it there";
            }
            if (components.size() > 1
                    && (given == null
                            || components.stream()
                                            .filter(other -> other.options().containsValue(given))
                                            .count()
                                    > 1)) {
                return "component " + item.component() + " has no " + option
                        + " of its own, and components inherit options: set it by hand";
            }
            if (change.option().name().equals("ntasks") && breaksFixedRanks(change, context)) {
                return "the script's work is split for its number of ranks: change that and " + option + " by hand";
            }
            if (change.option().name().equals("gres")
                    && context.option("gpus-per-node").isPresent()) {
                return option + " does not replace --gpus-per-node: change that by hand";
            }
            if (change.option().name().equals("cpus-per-task")
                    && context.option("cpus-per-gpu").isPresent()) {
                return option + " cannot stand beside --cpus-per-gpu: change that by hand";
            }
            if (change.option().name().equals("cpus-per-task")
                    && context.option("tres-per-task")
                            .filter(tres -> tres.value().contains("cpu"))
                            .isPresent()) {
                return option + " cannot stand beside a count of CPUs in --tres-per-task: change that by hand";
            }
        }
        Finding finding = item.finding();
        boolean changesWork = EffectiveRequest.changesTasksOrGpus(
                components.get(item.component()).request(), finding.suggest());
        return changesWork && only.isEmpty()
                ? "this would change the job's count of tasks or GPUs: to make it, give --only " + finding.rule()
                : "";
    }

    private static boolean breaksFixedRanks(Change change, ScriptRuleInputs context) {
        int tasks = context.effective().tasks();
        return context.canAnalyzeBody()
                && context.body().hasFixedRanks()
                && tasks > 1
                && !context.request().with(change).equals(context.request())
                && context.body().ranks().stream().anyMatch(count -> count.number() == tasks);
    }
}

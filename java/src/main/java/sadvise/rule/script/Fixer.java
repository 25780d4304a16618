package sadvise.rule.script;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sadvise.job.Change;
import sadvise.job.Digest;
import sadvise.job.Request;
import sadvise.rule.Finding;
import sadvise.script.DirectiveEditor;
import sadvise.script.Edit;
import sadvise.script.Origin;
import sadvise.script.Sbatch;
import sadvise.script.Setting;

/**
 * Repairs a script one step at a time, and has it reviewed again after each: mending a directive changes the request,
 * and a changed request changes what the body should say.
 */
public final class Fixer {
    private static final int MAX_STEPS = 100;
    /** What decides the request is repaired before the request is sized, and what follows from it afterwards. */
    private static final List<String> BEFORE_SIZING = List.of(
            "directive-invalid",
            "directive-ignored",
            "foreign-directive",
            "unit-suspect",
            "no-launcher",
            "threads-may-span");

    private static final List<String> AFTER_SIZING = List.of("threads-over", "threads-under", "heap-over-mem");

    private final Function<String, Review> reviewer;
    private final Predicate<String> wantsRule;

    /** Makes a fixer that answers only the findings of the wanted rules. */
    public Fixer(Function<String, Review> reviewer, Predicate<String> wantsRule) {
        this.reviewer = reviewer;
        this.wantsRule = wantsRule;
    }

    private record Item(int component, Finding finding) {}

    public Fix fix(String original) {
        String text = original;
        Review review = reviewer.apply(text);
        List<Finding> repaired = new ArrayList<>();
        Set<String> seen = new HashSet<>(Set.of(Digest.of(text)));
        boolean followedHistory = false;
        boolean moved = true;
        for (int steps = 0; moved && steps < MAX_STEPS; steps++) {
            moved = false;
            List<Diagnosis> diagnoses = ScriptRules.diagnose(review.context());
            for (List<Item> step : steps(items(review, followedHistory), review.context())) {
                String next = Edit.apply(text, edits(step, diagnoses, review.context()));
                if (!next.equals(text) && seen.add(Digest.of(next))) {
                    step.forEach(item -> repaired.add(item.finding()));
                    followedHistory |=
                            step.stream().anyMatch(item -> item.finding().basis() != null);
                    text = next;
                    review = reviewer.apply(text);
                    moved = true;
                    break;
                }
            }
        }
        ScriptContext last = review.context();
        return new Fix(
                text,
                repaired,
                items(review, followedHistory).stream()
                        .map(item -> new Fix.Left(item.finding(), obstacle(item, last)))
                        .toList());
    }

    /** History's advice goes only part of the way down, on purpose. Taking it twice over would undo that caution. */
    private List<Item> items(Review review, boolean followedHistory) {
        return IntStream.range(0, review.findings().size())
                .boxed()
                .flatMap(component ->
                        review.findings().get(component).stream().map(finding -> new Item(component, finding)))
                .filter(item -> wantsRule.test(item.finding().rule())
                        && !(followedHistory && item.finding().basis() != null))
                .toList();
    }

    /** The suggestions on sizes hold together, so they are one step. */
    private static List<List<Item>> steps(List<Item> items, ScriptContext context) {
        List<Item> open =
                items.stream().filter(item -> obstacle(item, context).isEmpty()).toList();
        List<Item> sizing = open.stream()
                .filter(item -> !item.finding().suggest().isEmpty()
                        && !BEFORE_SIZING.contains(item.finding().rule())
                        && !AFTER_SIZING.contains(item.finding().rule()))
                .toList();
        return Stream.of(oneByOne(open, BEFORE_SIZING), List.of(sizing), oneByOne(open, AFTER_SIZING))
                .flatMap(List::stream)
                .toList();
    }

    private static List<List<Item>> oneByOne(List<Item> items, List<String> rules) {
        return rules.stream()
                .flatMap(rule ->
                        items.stream().filter(item -> item.finding().rule().equals(rule)))
                .map(List::of)
                .toList();
    }

    private static List<Edit> edits(List<Item> step, List<Diagnosis> diagnoses, ScriptContext context) {
        List<Edit> edits = new ArrayList<>();
        Request after = context.request();
        for (Item item : step) {
            Finding finding = item.finding();
            diagnoses.stream()
                    .filter(found -> found.finding().message().equals(finding.message())
                            && Objects.equals(found.finding().line(), finding.line()))
                    .forEach(found -> edits.addAll(found.edits()));
            for (Change change : finding.suggest()) {
                DirectiveEditor editor = new DirectiveEditor(context.text());
                Setting setting = setting(item, change, context).orElse(null);
                if (setting == null) {
                    edits.add(editor.add(change.option()));
                } else if (setting.origin() instanceof Origin.Directive at
                        && !setting.option().equals(change.option())) {
                    edits.add(editor.replace(at, change.option()));
                }
                after = item.component() == 0 ? after.with(change) : after;
            }
        }
        if (!after.equals(context.request())) {
            edits.addAll(CountVariables.follow(context, after));
        }
        return edits;
    }

    private static Optional<Setting> setting(Item item, Change change, ScriptContext context) {
        return context.reading()
                .components()
                .get(item.component())
                .setting(change.option().name());
    }

    /** Why a directive would not bring a finding's suggestions about; empty if it would. */
    private static String obstacle(Item item, ScriptContext context) {
        List<Sbatch.Component> components = context.reading().components();
        for (Change change : item.finding().suggest()) {
            String option = "--" + change.option().name();
            Setting setting = setting(item, change, context).orElse(null);
            Origin origin = setting == null ? null : setting.origin();
            if (setting != null && setting.option().equals(change.option())) {
                continue;
            }
            if (origin instanceof Origin.Arguments) {
                return option + " comes from the command line, which beats any directive: change it there";
            }
            if (origin instanceof Origin.Environment from) {
                return option + " comes from " + from.variable()
                        + " in the environment, which beats any directive: change it there";
            }
            if (origin instanceof Origin.Directive at && at.dialect() != Origin.Dialect.SBATCH) {
                return option + " comes from the #" + at.dialect() + " line " + at.line()
                        + ", which beats any #SBATCH: change it there";
            }
            if (components.size() > 1
                    && (setting == null
                            || components.stream()
                                            .filter(other -> other.settings().containsValue(setting))
                                            .count()
                                    > 1)) {
                return "component " + item.component() + " has no " + option
                        + " of its own, and components inherit options: set it by hand";
            }
            if (change.option().name().equals("ntasks") && breaksFixedRanks(change, context)) {
                return "the script's work is split for its number of ranks: change that and " + option + " by hand";
            }
            if (change.option().name().equals("gres")
                    && context.setting("gpus-per-node").isPresent()) {
                return option + " does not replace --gpus-per-node: change that by hand";
            }
            if (change.option().name().equals("cpus-per-task")
                    && context.setting("cpus-per-gpu").isPresent()) {
                return option + " cannot stand beside --cpus-per-gpu: change that by hand";
            }
        }
        return "";
    }

    private static boolean breaksFixedRanks(Change change, ScriptContext context) {
        int tasks = context.demand().tasks();
        return context.canJudgeBody()
                && context.body().hasFixedRanks()
                && tasks > 1
                && !context.request().with(change).equals(context.request())
                && context.body().ranks().stream().anyMatch(count -> count.number() == tasks);
    }
}

package sadvise.rule.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Rounding;
import sadvise.rule.FindingTopic;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Span;
import sadvise.script.text.TextEdit;

/** A Java heap that leaves nothing of the job's memory for the JVM itself. */
final class HeapOverMem implements ScriptRule {
    /** The JVM's own code, stacks and buffers need the rest. */
    private static final double HEAP_SHARE = 0.8;

    private static final Pattern HEAP = Pattern.compile("-Xm([xs])(\\d{1,7})([mMgGtT])(?![A-Za-z0-9])");

    @Override
    public String name() {
        return "heap-over-mem";
    }

    private record Heap(boolean isMaximum, Memory size, ShellWord word, int start, int end, ShellCommand command) {}

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        EffectiveRequest effective = context.effective();
        // On an unknown number of nodes, memory for each CPU comes to the total at most.
        Memory memory = effective.nodesKnown() ? effective.memoryPerNode() : effective.totalMemory();
        if (memory == null
                || (effective.wholeNodes() && !isPerNode(context.request().memory()))
                || !context.canAnalyzeBody()
                || !context.body().text().contains("-Xmx")) {
            return List.of();
        }
        List<Heap> heaps = heaps(context.body());
        // Of two branches that size a heap, the job is taken to run the one that fits.
        if (heaps.stream()
                .anyMatch(heap -> heap.command().nested() && heap.isMaximum() && memory.exceeds(heap.size()))) {
            heaps.removeIf(heap -> heap.command().nested());
        }
        List<Heap> over = heaps.stream()
                .filter(heap -> heap.isMaximum() && !memory.exceeds(heap.size()))
                .toList();
        if (over.isEmpty()) {
            return List.of();
        }
        Heap worst = Collections.max(over, Comparator.comparing(Heap::size));
        Memory fits = Rounding.down(memory.times(HEAP_SHARE)).max(Memory.ofMib(1));
        List<TextEdit> edits = heaps.stream()
                .filter(heap -> heap.isMaximum()
                        ? !memory.exceeds(heap.size())
                        : heap.size().exceeds(fits))
                .flatMap(heap -> shrink(heap, fits).stream())
                .toList();
        String message = "the Java heap may grow to " + worst.size() + " in a job with " + memory
                + ", and the JVM needs more besides; write -Xmx" + fits.option().toLowerCase(Locale.ROOT)
                + ", or ask for more memory";
        double cost = worst.size().exceeds(memory) ? 0.7 : 0.5;
        return List.of(new ScriptFinding(
                warning(FindingTopic.MEMORY, message, cost)
                        .atLine(worst.command().line()),
                edits));
    }

    private static boolean isPerNode(@Nullable MemoryRequest memory) {
        return memory != null && memory.kind() == MemoryRequest.Kind.PER_NODE;
    }

    private static List<Heap> heaps(ScriptWorkload body) {
        List<Heap> heaps = new ArrayList<>();
        for (ShellCommand command : body.localCommands()) {
            command.words().forEach(word -> addHeaps(heaps, word, command));
            for (ShellCommand.Assignment assignment : command.assignments()) {
                if (assignment.name().endsWith("OPTS") || assignment.name().endsWith("OPTIONS")) {
                    addHeaps(heaps, assignment.value(), command);
                }
            }
        }
        return heaps;
    }

    private static void addHeaps(List<Heap> heaps, ShellWord word, ShellCommand command) {
        Matcher match = HEAP.matcher(word.text());
        while (match.find()) {
            boolean isMaximum = match.group(1).equals("x");
            Memory.parseOption(match.group(2) + match.group(3))
                    .ifPresent(
                            size -> heaps.add(new Heap(isMaximum, size, word, match.start(2), match.end(), command)));
        }
    }

    /** In {@code -Xmx${GB}g} only the number is written in one place, so the unit must stay. */
    private static Optional<TextEdit> shrink(Heap heap, Memory fits) {
        Span whole = heap.word().sourceSpan(heap.start(), heap.end());
        if (whole != null) {
            return Optional.of(new TextEdit(whole, fits.option().toLowerCase(Locale.ROOT)));
        }
        Span digits = heap.word().sourceSpan(heap.start(), heap.end() - 1);
        long count = fits.bytes()
                / Memory.parseOption("1" + heap.word().text().charAt(heap.end() - 1))
                        .orElseThrow()
                        .bytes();
        return digits == null || count == 0
                ? Optional.empty()
                : Optional.of(new TextEdit(digits, Long.toString(count)));
    }
}

package sadvise.script.shell;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.script.text.LineIndex;
import sadvise.script.text.Span;

/**
 * Expands statements in order. A variable is followed if it is assigned only at the top level, or only once; any other
 * may hold one of several values, and is unknown throughout.
 */
final class ShellEvaluator {
    private static final Set<String> DECLARERS = Set.of("export", "declare", "typeset", "local", "readonly");
    /** Commands that set the variables they name to values that cannot be followed. */
    private static final Set<String> SETTERS =
            Set.of("read", "let", "getopts", "unset", "mapfile", "readarray", "eval", "@");

    /** Sourced files that make software available, and leave the script's own variables alone. */
    private static final Pattern SETUP =
            Pattern.compile("(?i)activate|conda|mamba|rc$|profile|module|lmod|spack|setvars|^/(etc|opt|usr)/");

    private static final Pattern FIELD = Pattern.compile("\\S+");

    private final String text;
    private final LineIndex lines;
    private final WordExpander expander;
    private final Map<String, ShellWord> variables = new HashMap<>();
    private final Set<String> untracked = new HashSet<>();
    private final Map<String, ShellWord> arguments = new HashMap<>();

    ShellEvaluator(String text, List<String> scriptArguments, Map<String, String> environment) {
        this.text = text;
        lines = new LineIndex(text);
        variables.put("HOME", ShellWord.computed("~", ""));
        environment.forEach((name, value) -> variables.put(name, ShellWord.computed(value, "")));
        for (int i = 0; i < scriptArguments.size(); i++) {
            arguments.put(Integer.toString(i + 1), ShellWord.computed(scriptArguments.get(i), ""));
        }
        expander = new WordExpander(text, this::valueOf);
    }

    List<ShellCommand> evaluate(List<ShellStatement> statements, List<Span> arithmetic) {
        arithmetic.forEach(this::untrackNames);
        findUntracked(statements);
        variables.keySet().removeIf(name -> untracked.contains(name) && !name.equals("HOME"));
        return statements.stream().map(this::evaluate).toList();
    }

    private @Nullable ShellWord valueOf(String name) {
        return variables.containsKey(name) ? variables.get(name) : arguments.get(name);
    }

    private void findUntracked(List<ShellStatement> statements) {
        Set<String> assigned = new HashSet<>();
        Set<String> repeated = new HashSet<>();
        Set<String> nested = new HashSet<>();

        for (ShellStatement statement : statements) {
            List<Span> words = statement.words();
            String first = words.get(0).of(text);
            if (SETTERS.contains(first)) {
                words.forEach(this::untrackNames);
            } else if (words.size() > 1 && (first.equals("for") || first.equals("foreach") || first.equals("select"))) {
                untrackNames(words.get(1));
            }
            for (int i = DECLARERS.contains(first) ? 1 : 0; i < words.size(); i++) {
                String name = assignedName(words.get(i));
                if (name == null && !DECLARERS.contains(first)) {
                    break;
                }
                if (name != null && !assigned.add(name)) {
                    repeated.add(name);
                }
                if (name != null && statement.nested()) {
                    nested.add(name);
                }
            }
        }
        repeated.retainAll(nested);
        untracked.addAll(repeated);
    }

    private void untrackNames(Span span) {
        for (int at = span.start(); at < span.end(); ) {
            int end = WordExpander.nameEnd(text, at, span.end());
            if (end > at && text.charAt(Math.max(0, at - 1)) != '$') {
                untracked.add(text.substring(at, end));
            }
            at = end + 1;
        }
    }

    private @Nullable String assignedName(Span word) {
        int end = WordExpander.nameEnd(text, word.start(), word.end());
        boolean assigns = end > word.start()
                && end < word.end()
                && !Character.isDigit(text.charAt(word.start()))
                && (text.charAt(end) == '='
                        || text.startsWith("+=", end)
                        || (text.charAt(end) == '[' && word.of(text).contains("]=")));
        return assigns ? text.substring(word.start(), end) : null;
    }

    private ShellCommand evaluate(ShellStatement statement) {
        List<Span> spans = statement.words();
        String first = spans.get(0).of(text);
        boolean declares = DECLARERS.contains(first);
        List<ShellCommand.Assignment> assignments = new ArrayList<>();
        List<ShellWord> words = new ArrayList<>();
        boolean leading = true;
        for (Span span : spans.subList(declares ? 1 : 0, spans.size())) {
            String name = leading ? assignedName(span) : null;
            if (name != null) {
                assignments.add(assignment(name, span));
            } else if (!declares) {
                leading = false;
                addFields(words, span);
            }
        }
        if (first.equals("setenv") && words.size() == 3) {
            assignments.add(new ShellCommand.Assignment(words.get(1).text(), words.get(2)));
            words.clear();
        }
        if (words.isEmpty()) {
            for (ShellCommand.Assignment assignment : assignments) {
                variables.put(
                        assignment.name(),
                        untracked.contains(assignment.name()) ? ShellWord.UNRESOLVED : assignment.value());
            }
        }
        if ((first.equals("source") || first.equals("."))
                && words.size() > 1
                && !SETUP.matcher(words.get(1).text()).find()) {
            // A file of settings may replace the numbers that the script gave as defaults.
            variables
                    .values()
                    .removeIf(value -> !value.text().isEmpty()
                            && Character.isDigit(value.text().charAt(0)));
        }
        if (first.equals("shift")
                || (first.equals("set")
                        && words.size() > 1
                        && words.get(1).text().equals("--"))) {
            arguments.clear();
        }
        return new ShellCommand(
                lines.numberAt(spans.get(0).start()),
                assignments,
                words,
                expandAll(statement.inputs()),
                expandAll(statement.outputs()),
                statement.nested(),
                statement.pipeline());
    }

    private ShellCommand.Assignment assignment(String name, Span span) {
        int equals = span.start() + name.length();
        ShellWord value = expander.expand(text.indexOf('=', equals) + 1, span.end());
        // An append or an element is only part of the variable.
        return new ShellCommand.Assignment(
                name,
                text.charAt(equals) == '=' ? value : ShellWord.computed(ShellWord.UNRESOLVED.text(), value.raw()));
    }

    /** An unquoted variable gives as many words as its value has. */
    private void addFields(List<ShellWord> words, Span span) {
        ShellWord word = expander.expand(span.start(), span.end());
        if (!word.raw().startsWith("$") || word.raw().indexOf('"') >= 0) {
            words.add(word);
            return;
        }
        FIELD.matcher(word.text()).results().forEach(field -> words.add(word.slice(field.start(), field.end())));
    }

    private List<ShellWord> expandAll(List<Span> spans) {
        List<ShellWord> words = new ArrayList<>(spans.size());
        spans.forEach(span -> words.add(expander.expand(span.start(), span.end())));
        return words;
    }
}

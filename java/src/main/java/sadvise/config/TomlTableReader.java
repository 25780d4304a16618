package sadvise.config;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import sadvise.settings.ConfigProblem;
import sadvise.settings.NearestWord;
import sadvise.settings.Setting;
import sadvise.settings.SettingParsers;
import sadvise.settings.SettingValue;
import sadvise.system.TextFile;

/** One TOML table being read. It collects problems with their lines, and counts keys that nobody asked for among them. */
public final class TomlTableReader {
    /** The largest config file, in characters. */
    static final int MAX_SIZE = TextFile.MAX_CONFIG_BYTES;

    private final String source;
    private final TomlTable toml;
    private final int line;
    private final List<ConfigProblem> problems;
    private final Set<String> known = new LinkedHashSet<>();

    /** The keys that the file's top level has asked for so far. */
    private final Set<String> knownAbove;

    private TomlTableReader(
            String source, TomlTable toml, int line, List<ConfigProblem> problems, Set<String> knownAbove) {
        this.knownAbove = knownAbove;
        this.source = source;
        this.toml = toml;
        this.line = line;
        this.problems = problems;
    }

    static TomlTableReader parse(String source, String text, List<ConfigProblem> problems) {
        TomlParseResult result = toml(source, text, problems);
        result.errors().stream()
                .limit(1)
                .forEach(error -> problems.add(new ConfigProblem(
                        source, error.position().line(), syntaxCause(String.valueOf(error.getMessage())))));
        return new TomlTableReader(source, result, 0, problems, Set.of());
    }

    /** An empty table stands in for text that the parser cannot take. */
    private static TomlParseResult toml(String source, String text, List<ConfigProblem> problems) {
        if (text.length() > MAX_SIZE) {
            problems.add(new ConfigProblem(source, 0, "is larger than the limit of " + MAX_SIZE / 1024 + " KiB"));
            return Toml.parse("");
        }
        int tooDeep = TomlNesting.firstLineTooDeep(text);
        if (tooDeep > 0) {
            problems.add(new ConfigProblem(
                    source,
                    tooDeep,
                    "is nested too deeply: the limit is " + TomlNesting.MAX_DEPTH
                            + " parts in a key, and as many lists or tables inside each other"));
            return Toml.parse("");
        }
        try {
            return Toml.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (StackOverflowError | RuntimeException e) {
            problems.add(new ConfigProblem(source, 0, "is nested too deeply, or is not TOML"));
            return Toml.parse("");
        }
    }

    public <T> @Nullable T get(String key, Function<String, T> reader) {
        known.add(key);
        Object value = lookUp(key);
        try {
            return value == null ? null : reader.apply(text(value));
        } catch (IllegalArgumentException e) {
            report(key, key + " " + e.getMessage());
            return null;
        }
    }

    <T> T get(String key, Function<String, T> reader, T fallback) {
        return Objects.requireNonNullElse(get(key, reader), fallback);
    }

    /** As {@link #get}, but reports a key that is absent. */
    <T> T require(String key, Function<String, T> reader, T fallback) {
        if (lookUp(key) == null) {
            report(key, key + " is missing");
        }
        return get(key, reader, fallback);
    }

    String text(String key) {
        return get(key, text -> text, "");
    }

    List<String> words(String key) {
        return get(key, SettingParsers::words, List.of());
    }

    /** Every key of a table whose keys are not fixed, each with its list. */
    Map<String, List<String>> allWords() {
        Map<String, List<String>> lists = new TreeMap<>();
        for (String key : toml.keySet()) {
            known.add(key);
            Object value = toml.get(List.of(key));
            if (value instanceof String || value instanceof TomlArray) {
                List<?> items = value instanceof TomlArray array ? array.toList() : List.of(value);
                lists.put(
                        key,
                        SettingParsers.words(
                                items.stream().map(Object::toString).collect(Collectors.joining(","))));
            } else {
                report(key, key + " must be a list, such as [\"-t\"]");
            }
        }
        return lists;
    }

    /** Reads a {@code [key]} table, which is empty when absent. */
    <T> T table(String key, Function<TomlTableReader, T> reader) {
        known.add(key);
        Object value = lookUp(key);
        if (value != null && !(value instanceof TomlTable)) {
            report(key, key + " must be a table, headed [" + key + "]");
        }
        return child(value instanceof TomlTable table ? table : Toml.parse(""), lineOf(key))
                .read(reader);
    }

    private TomlTableReader child(TomlTable table, int itsLine) {
        return new TomlTableReader(source, table, itsLine, problems, known);
    }

    /** Reads each {@code [[key]]} table. */
    <T> List<T> tables(String key, Function<TomlTableReader, T> reader) {
        known.add(key);
        Object value = lookUp(key);
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof TomlArray array) || !array.toList().stream().allMatch(TomlTable.class::isInstance)) {
            report(key, key + " must be tables, each headed [[" + key + "]]");
            return List.of();
        }
        return IntStream.range(0, array.size())
                .mapToObj(i -> child(array.getTable(i), array.inputPositionOf(i).line())
                        .read(reader))
                .toList();
    }

    /** Reads this table, then reports the keys that the reader did not ask for. */
    <T> T read(Function<TomlTableReader, T> reader) {
        T result = reader.apply(this);
        for (List<String> path : toml.keyPathSet()) {
            String key = String.join(".", path);
            if (known.stream().noneMatch(each -> key.equals(each) || key.startsWith(each + "."))) {
                TomlPosition position = toml.inputPositionOf(path);
                problems.add(new ConfigProblem(
                        source,
                        position == null ? line : position.line(),
                        "unknown key \"" + key + "\"" + hint(key, path)));
            }
        }
        return result;
    }

    boolean hasKeyStarting(String start) {
        return toml.keySet().stream().anyMatch(key -> key.startsWith(start));
    }

    void report(String key, String cause) {
        problems.add(new ConfigProblem(source, lineOf(key), cause));
    }

    /** The file and line of a key. */
    public String place(String key) {
        return source + ":" + lineOf(key);
    }

    private String hint(String key, List<String> path) {
        if (knownAbove.contains(key)) {
            return "; it belongs at the top of the file, above the first table";
        }
        return Stream.of(key, path.get(path.size() - 1), path.get(0))
                .map(word -> NearestWord.hint(word, known))
                .filter(hint -> !hint.isEmpty())
                .findFirst()
                .orElse("");
    }

    private int lineOf(String key) {
        TomlPosition position = lookUp(key) == null ? null : toml.inputPositionOf(key);
        return position == null ? line : position.line();
    }

    private @Nullable Object lookUp(String key) {
        Object found = toml;
        for (String part : key.split("\\.", -1)) {
            found = found instanceof TomlTable table ? table.get(List.of(part)) : null;
        }
        return found;
    }

    private static String text(Object value) {
        if (value instanceof TomlTable) {
            throw new IllegalArgumentException("must be a value, not a table");
        }
        return value instanceof TomlArray array
                ? array.toList().stream().map(TomlTableReader::text).collect(Collectors.joining(","))
                : value.toString();
    }

    private static String syntaxCause(String message) {
        if (message.contains("\\u00a0") || message.contains("\u00a0")) {
            return "this line has a no-break space, which TOML does not take; type a plain space in its place";
        }
        if (message.contains("expected ', \", ''', \"\"\", a number")) {
            return "expected a value here; text needs straight double quotes, as in key = \"text\"";
        }
        return "not valid TOML: " + message;
    }

    /** Those of {@link Setting#ALL} that the table gives a value. */
    List<SettingValue> settings() {
        return Setting.ALL.stream()
                .map(setting -> get(setting.key(), text -> SettingValue.checked(setting, text, place(setting.key()))))
                .filter(Objects::nonNull)
                .toList();
    }

    static Path path(String text) {
        return Path.of(SettingParsers.absolutePath(text));
    }
}

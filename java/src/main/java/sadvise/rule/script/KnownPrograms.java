package sadvise.rule.script;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.job.BundledText;
import sadvise.script.text.Words;

/** What is known about programs: which take a thread count, which start ranks, and which reach other nodes. */
public final class KnownPrograms {
    public static final KnownPrograms BUILT_IN = load();

    /** The kinds that {@code programs.txt} explains. */
    public enum Kind {
        THREADED,
        VARIABLE,
        MULTIPLIER,
        LAUNCHER,
        SPREADER,
        INTERPRETER,
        SPAWNER,
        DISPATCHER,
        SPLITTER,
        TRANSFER,
        WRITER,
        LIGHT
    }

    private final Map<Kind, Map<String, List<String>>> flags = new EnumMap<>(Kind.class);

    private KnownPrograms() {}

    /**
     * This table with a site's additions.
     *
     * @param threadFlags for each program's name, the flags that take its thread count
     * @param launchers the names of commands that start work on other nodes
     */
    public KnownPrograms with(Map<String, List<String>> threadFlags, Collection<String> launchers) {
        KnownPrograms more = new KnownPrograms();
        flags.forEach((kind, names) -> more.flags.put(kind, new HashMap<>(names)));
        threadFlags.forEach((name, list) -> more.add(Kind.THREADED, name, list));
        launchers.forEach(name -> more.add(Kind.LAUNCHER, name, List.of()));
        return more;
    }

    public boolean is(Kind kind, String name) {
        return flags.getOrDefault(kind, Map.of()).containsKey(name);
    }

    List<String> flags(Kind kind, String name) {
        return flags.getOrDefault(kind, Map.of()).getOrDefault(name, List.of());
    }

    private void add(Kind kind, String name, List<String> more) {
        flags.computeIfAbsent(kind, unused -> new HashMap<>())
                .merge(
                        name,
                        List.copyOf(more),
                        (a, b) ->
                                Stream.concat(a.stream(), b.stream()).distinct().toList());
    }

    private static KnownPrograms load() {
        KnownPrograms programs = new KnownPrograms();

        for (String line : Words.split(BundledText.read("/sadvise/rule/script/programs.txt"), '\n')) {
            if (!line.startsWith("#")) {
                List<String> words = Words.split(line);
                Kind kind = Kind.valueOf(words.get(0).toUpperCase(Locale.ROOT));
                for (String name : Words.split(words.get(1), ',')) {
                    programs.add(kind, name, words.subList(2, words.size()));
                }
            }
        }

        return programs;
    }
}

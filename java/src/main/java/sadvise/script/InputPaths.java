package sadvise.script;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words of a submission that may name its input files. */
public final class InputPaths {
    private static final int MAX_PATHS = 32;
    private static final Pattern FILE =
            Pattern.compile("[\\w./+@,:~-]*[\\w-]\\.[A-Za-z]\\w{0,7}|[\\w.+@-]*/[\\w./+@-]*\\w");

    private InputPaths() {}

    /** At most 32 paths, those of the arguments first. A relative one is relative to the job's directory. */
    public static List<String> named(@Nullable String scriptText, List<String> scriptArguments) {
        Set<String> paths = new LinkedHashSet<>();
        addInputs(paths, scriptArguments);
        if (scriptText != null) {
            scriptText
                    .lines()
                    .filter(line -> !line.strip().startsWith("#"))
                    .map(Words::split)
                    .filter(words -> !words.isEmpty())
                    .forEach(words -> addInputs(paths, words.subList(1, words.size())));
        }
        return paths.stream().limit(MAX_PATHS).toList();
    }

    private static void addInputs(Set<String> paths, List<String> words) {
        String previous = "";
        for (String word : words) {
            String path = word.substring(word.indexOf('=') + 1);
            if (!isOutput(previous)
                    && !isOutput(word)
                    && path.length() < 1024
                    && FILE.matcher(path).matches()) {
                paths.add(path);
            }
            previous = word;
        }
    }

    private static boolean isOutput(String word) {
        return word.endsWith(">") || word.equals("-o") || word.startsWith("--out");
    }
}

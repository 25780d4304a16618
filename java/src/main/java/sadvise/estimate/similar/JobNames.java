package sadvise.estimate.similar;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reduces a job's name or path to the part that says what it does. */
public final class JobNames {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern CROMWELL = Pattern.compile("cromwell_\\p{XDigit}{8}_(.+)");
    private static final Set<String> STAGES = Set.of("step", "stage", "phase", "pass");
    private static final int SHORTEST_WORD = 3;
    private static final int SHORTEST_HASH = 6;

    private JobNames() {}

    /** The task that Cromwell named this job for, or null when it did not. */
    static @Nullable String cromwellTask(String name) {
        Matcher task = CROMWELL.matcher(name);
        return task.matches() ? "cromwell_" + task.group(1) : null;
    }

    /** Snakemake's Slurm executor gives every job of a run, whatever its rule, one UUID as its name. */
    static boolean holdsUuid(String name) {
        return name.length() >= 36 && UUID_FORM.matcher(name).find();
    }

    /** The text with {@code #} for each sample name, date, number and hash: {@code align_S12_2025-01-07} is {@code align_#}. */
    public static String stem(String name) {
        String text = holdsUuid(name) ? UUID_FORM.matcher(name).replaceAll("0") : name;
        StringBuilder stem = new StringBuilder(text.length());
        int afterMark = -1;
        int at = 0;
        while (at < text.length()) {
            int end = at;
            while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
                end++;
            }
            if (end == at) {
                stem.append(text.charAt(at++));
                continue;
            }
            String word = maskWord(text.substring(at, end));
            if (word.equals("#") && afterMark >= 0) {
                stem.setLength(afterMark);
            } else {
                stem.append(word);
            }
            afterMark = word.endsWith("#") ? stem.length() : -1;
            at = end;
        }
        return stem.toString();
    }

    private static String maskWord(String word) {
        int letters = 0;
        while (letters < word.length() && !Character.isDigit(word.charAt(letters))) {
            letters++;
        }
        if (letters == word.length()) {
            return word;
        }
        String head = word.substring(0, letters);
        if (STAGES.contains(head.toLowerCase(Locale.ROOT))) {
            return word;
        }
        boolean hash = word.length() >= SHORTEST_HASH && word.chars().allMatch(HexFormat::isHexDigit);
        boolean accession = head.equals(head.toUpperCase(Locale.ROOT));
        return letters < SHORTEST_WORD || hash || accession ? "#" : head + "#";
    }
}

package sadvise.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import sadvise.script.text.Spelling;

/** Finds the word that was probably meant. */
public final class NearestWord {
    private static final int FARTHEST = 12;

    private NearestWord() {}

    /** A hint such as {@code ; did you mean "mode"?}, or nothing when no word is close. */
    public static String hint(String word, Collection<String> known) {
        String lower = word.toLowerCase(Locale.ROOT);
        return known.stream()
                .min(Comparator.comparingInt(each -> Spelling.distance(lower, each, FARTHEST)))
                .filter(nearest -> Spelling.distance(lower, nearest, FARTHEST) <= Math.max(2, nearest.length() / 2))
                .map(nearest -> "; did you mean \"" + nearest + "\"?")
                .orElse("");
    }
}

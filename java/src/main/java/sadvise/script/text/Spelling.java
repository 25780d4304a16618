package sadvise.script.text;

import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** How far one word is from another. */
public final class Spelling {
    private Spelling() {}

    /** The fewest letters added, dropped, changed or swapped with a neighbour; past {@code limit}, only some larger number. */
    public static int distance(String a, String b, int limit) {
        int distance = new DamerauLevenshteinDistance(limit).apply(a, b);
        return distance < 0 ? limit + 1 : distance;
    }
}

package sadvise.script.shell;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import sadvise.script.text.Span;

/** A word after quote removal and expansion, which remembers where in the script each character is written. */
public final class ShellWord {
    /** Stands for each stretch whose value is not known before the script runs. */
    public static final char UNKNOWN = '\uffff';

    static final ShellWord UNRESOLVED = computed(String.valueOf(UNKNOWN), "");

    private final String text;
    private final String raw;
    /** For each character its offset, -1 if it is computed, or a lower number from {@link #singleQuoted}. */
    private final int[] sources;

    ShellWord(String text, String raw, int[] sources) {
        this.text = text;
        this.raw = raw;
        this.sources = sources;
    }

    /** A word whose text is written nowhere in the script. */
    static ShellWord computed(String text, String raw) {
        int[] nowhere = new int[text.length()];
        Arrays.fill(nowhere, -1);
        return new ShellWord(text, raw, nowhere);
    }

    public String text() {
        return text;
    }

    /** As written, with its quotes and variables. */
    public String raw() {
        return raw;
    }

    public boolean isKnown() {
        return text.indexOf(UNKNOWN) < 0;
    }

    /** The rest of the word from an index, such as the value of {@code --threads=8}. */
    public ShellWord from(int index) {
        return slice(index, text.length());
    }

    /** Where these characters are written in one piece, which may be in a variable's assignment; otherwise null. */
    public @Nullable Span sourceSpan(int from, int to) {
        for (int i = from; i < to; i++) {
            if (sourceOf(i) == -1 || offsetOf(i) != offsetOf(from) + i - from) {
                return null;
            }
        }
        return from < to ? new Span(offsetOf(from), offsetOf(from) + to - from) : null;
    }

    /** Where the whole word is written, if a variable put there would be expanded; otherwise null. */
    public @Nullable Span spanForVariable() {
        return text.isEmpty() || sourceOf(0) < 0 ? null : sourceSpan(0, text.length());
    }

    static int singleQuoted(int offset) {
        return -2 - offset;
    }

    private int offsetOf(int index) {
        return sourceOf(index) < -1 ? -2 - sourceOf(index) : sourceOf(index);
    }

    ShellWord slice(int from, int to) {
        return new ShellWord(text.substring(from, to), raw, Arrays.copyOfRange(sources, from, to));
    }

    int sourceOf(int index) {
        return sources[index];
    }

    @Override
    public String toString() {
        return text.replace(UNKNOWN, '?');
    }
}

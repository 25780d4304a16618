package sadvise.script.shell;

import org.jspecify.annotations.Nullable;
import sadvise.script.text.Span;

/** A word after quote removal and expansion, which remembers where in the script each character is written. */
public final class ShellWord {
    /** Stands for each stretch whose value is not known before the script runs. */
    public static final char UNKNOWN = '\uffff';

    static final ShellWord UNRESOLVED = new ShellWord(String.valueOf(UNKNOWN), "", new int[] {-1});

    private final String text;
    private final String raw;
    /**
     * For each character its offset, -1 if it is computed, or a lower number from {@link #singleQuoted}. Null when they run on from {@link #start}.
     */
    private final int @Nullable [] sources;

    private final int start;

    ShellWord(String text, String raw, int[] sources) {
        this.text = text;
        this.raw = raw;
        this.sources = sources;
        this.start = -1;
    }

    /** A word with nothing to expand. */
    ShellWord(String text, int start) {
        this.text = text;
        this.raw = text;
        this.sources = null;
        this.start = start;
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
        int[] part = new int[to - from];
        for (int i = from; i < to; i++) {
            part[i - from] = sourceOf(i);
        }
        return new ShellWord(text.substring(from, to), raw, part);
    }

    int sourceOf(int index) {
        return sources == null ? start + index : sources[index];
    }

    @Override
    public String toString() {
        return text.replace(UNKNOWN, '?');
    }
}

package sadvise.script.text;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the lines of a text, which count from 1 and end at a line feed. */
public final class LineIndex {
    private final String text;
    private final int[] starts;

    public LineIndex(String text) {
        this.text = text;
        IntStream.Builder found = IntStream.builder().add(0);
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            found.add(at + 1);
        }
        starts = found.build().toArray();
    }

    public int count() {
        return starts.length;
    }

    public int numberAt(int offset) {
        int index = Arrays.binarySearch(starts, offset);
        return index >= 0 ? index + 1 : -index - 1;
    }

    /** A line without its line feed. */
    public Span span(int number) {
        return new Span(starts[number - 1], number < starts.length ? starts[number] - 1 : text.length());
    }

    /** A line with its line feed, if it has one. */
    public Span whole(int number) {
        return new Span(starts[number - 1], number < starts.length ? starts[number] : text.length());
    }

    public String text(int number) {
        return span(number).of(text);
    }
}

package sadvise.script.text;

import java.util.Comparator;
import java.util.List;

/** Text to put in place of a span of a script. An empty span inserts. */
public record TextEdit(Span span, String replacement) {
    public static TextEdit insert(int offset, String text) {
        return new TextEdit(new Span(offset, offset), text);
    }

    /** Applies edits whose offsets all refer to the given text. A repeated edit counts once; one that overlaps an earlier one is left out. */
    public static String apply(String text, List<TextEdit> edits) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (TextEdit edit : edits.stream()
                .distinct()
                .sorted(Comparator.comparingInt((TextEdit e) -> e.span.start()).thenComparingInt(e -> e.span.end()))
                .toList()) {
            if (edit.span.start() >= copied) {
                result.append(text, copied, edit.span.start()).append(edit.replacement);
                copied = edit.span.end();
            }
        }
        return result.append(text, copied, text.length()).toString();
    }
}

package sadvise.script.text;

/** The characters of a script from {@code start} up to {@code end}. */
public record Span(int start, int end) {
    public String of(String text) {
        return text.substring(start, end);
    }
}

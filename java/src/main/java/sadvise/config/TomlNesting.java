package sadvise.config;

/** Finds TOML that is nested too deeply, before a parser that recurses for each level sees it. */
final class TomlNesting {
    /** The most parts in a dotted key, and the most brackets and braces open at once. */
    static final int MAX_DEPTH = 16;

    private TomlNesting() {}

    /** The first line that is nested too deeply, or 0 if none is. */
    static int firstLineTooDeep(String text) {
        int open = 0;
        int parts = 1;
        for (int at = 0; at < text.length(); at++) {
            switch (text.charAt(at)) {
                case '"', '\'' -> at = endOfString(text, at);
                case '#' -> at = endOfLine(text, at);
                case '[', '{' -> open++;
                case ']', '}' -> open = Math.max(0, open - 1);
                case '.' -> parts++;
                case '\n', '=', ',' -> parts = 1;
                default -> {}
            }
            if (open > MAX_DEPTH || parts > MAX_DEPTH) {
                return (int) text.substring(0, at + 1).lines().count();
            }
        }
        return 0;
    }

    /** The index of a string's last character. A string that is not closed ends with its line. */
    private static int endOfString(String text, int start) {
        char quote = text.charAt(start);
        String triple = String.valueOf(quote).repeat(3);
        boolean multiline = text.startsWith(triple, start);
        for (int at = start + (multiline ? 3 : 1); at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '\\' && quote == '"') {
                at++;
            } else if (!multiline && (c == quote || c == '\n')) {
                return c == quote ? at : at - 1;
            } else if (multiline && text.startsWith(triple, at) && !text.startsWith(triple, at + 1)) {
                return at + 2;
            }
        }
        return text.length() - 1;
    }

    private static int endOfLine(String text, int start) {
        int end = text.indexOf('\n', start);
        return (end < 0 ? text.length() : end) - 1;
    }
}

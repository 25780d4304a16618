package sadvise.script.shell;

import sadvise.script.text.Span;
import sadvise.script.text.Words;

/** A place in a script, which steps over blanks, words and here-documents. It gives up at what never closes. */
final class ShellCursor {
    static final int MAX_DEPTH = 64;

    /** Reads the commands inside a word, and leaves the cursor past their closer. */
    interface Substitutions {
        void read(int depth, char closer);
    }

    private final String text;
    private final Substitutions substitutions;
    private boolean complete = true;
    private int at;

    ShellCursor(String text, Substitutions substitutions) {
        this.text = text;
        this.substitutions = substitutions;
        at = text.startsWith("\ufeff") ? 1 : 0;
    }

    int at() {
        return at;
    }

    boolean hasMore() {
        return at < text.length();
    }

    boolean complete() {
        return complete;
    }

    void skip(int count) {
        at += count;
    }

    /** Steps to the end of the line. */
    Span restOfLine() {
        int start = at;
        at = lineEnd();
        return new Span(start, at);
    }

    char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
    }

    static boolean isOperator(char c) {
        return c == ';' || c == '&' || c == '|' || c == '(' || c == ')' || c == '<' || c == '>';
    }

    void giveUp() {
        complete = false;
        at = text.length();
    }

    private int lineEnd() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }

    void skipBlanks() {
        while (peek(0) == ' '
                || peek(0) == '\t'
                || peek(0) == '\r'
                || (peek(0) == '\\' && (peek(1) == '\n' || (peek(1) == '\r' && peek(2) == '\n')))) {
            at = peek(0) == '\\' ? lineEnd() + 1 : at + 1;
        }
    }

    /** Steps over the body of a here-document and the line that ends it. */
    Span document(String delimiter) {
        int start = at;
        boolean ended = false;
        while (at < text.length() && !ended) {
            int end = lineEnd();
            String line = text.substring(at, end).strip();
            // Inside backquotes the closing one may follow the delimiter at once.
            boolean closes = line.startsWith(delimiter) && line.startsWith("`", delimiter.length());
            ended = closes || line.equals(delimiter);
            at = closes ? text.indexOf('`', at) : Math.min(end + 1, text.length());
        }
        return new Span(start, at);
    }

    Span word(int depth, char closer) {
        int start = at;
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == '(' && at > start && "=@?*+!".indexOf(text.charAt(at - 1)) >= 0) {
                at++;
                group(depth + 1, '(', ')');
            } else if (Words.isSpace(c) || isOperator(c) || (c == '`' && closer == '`')) {
                break;
            } else {
                piece(depth, false);
            }
        }
        return new Span(start, at);
    }

    /** Steps over one character, or over all of the quotation or substitution that it opens. */
    private void piece(int depth, boolean quoted) {
        char c = text.charAt(at++);
        if (depth > MAX_DEPTH) {
            giveUp();
        } else if (c == '\\') {
            at = Math.min(at + (peek(0) == '\r' && peek(1) == '\n' ? 2 : 1), text.length());
        } else if (c == '\'' && !quoted) {
            boolean escapes = at >= 2 && text.charAt(at - 2) == '$';
            while (at < text.length() && peek(0) != '\'') {
                at += escapes && peek(0) == '\\' ? 2 : 1;
            }
            close();
        } else if (c == '"') {
            while (at < text.length() && peek(0) != '"') {
                piece(depth + 1, true);
            }
            close();
        } else if (c == '`') {
            substitutions.read(depth + 1, '`');
        } else if (c == '$' && peek(0) == '{') {
            at++;
            while (at < text.length() && peek(0) != '}') {
                piece(depth + 1, quoted);
            }
            close();
        } else if (c == '$' && peek(0) == '(') {
            at++;
            if (peek(0) == '(') {
                group(depth + 1, '(', ')');
            } else {
                substitutions.read(depth + 1, ')');
            }
        }
    }

    /** Steps past the bracket that matches one already passed, as in an array or in arithmetic. */
    void group(int depth, char opener, char closer) {
        int open = 1;
        while (at < text.length() && (peek(0) != closer || --open > 0)) {
            open += peek(0) == opener ? 1 : 0;
            if (peek(0) == '#' && Words.isSpace(text.charAt(at - 1))) {
                at = lineEnd();
            } else {
                piece(depth, false);
            }
        }
        close();
    }

    private void close() {
        if (at < text.length()) {
            at++;
        } else {
            giveUp();
        }
    }
}

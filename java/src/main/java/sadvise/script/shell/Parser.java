package sadvise.script.shell;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sadvise.script.Span;
import sadvise.script.Words;

/** Finds the simple commands, comments and here-documents of a script in one pass. It gives up at what never closes. */
final class Parser {
    static final int MAX_DEPTH = 64;

    private static final Set<String> OPENERS = Set.of("if", "while", "until", "{");
    private static final Set<String> CLOSERS = Set.of("fi", "done", "}", "end", "endif");
    private static final Set<String> JOINERS = Set.of("then", "do", "else", "elif", "!");

    private final String text;
    private final List<Statement> statements = new ArrayList<>();
    private final List<Span> comments = new ArrayList<>();
    private final List<Span> documents = new ArrayList<>();
    private final List<Span> arithmetic = new ArrayList<>();
    private final Set<String> functions = new HashSet<>();
    private final List<String> delimiters = new ArrayList<>();
    private boolean background;
    private boolean complete = true;
    private int at;
    private int pipelines;

    Parser(String text) {
        this.text = text;
        at = text.startsWith("\ufeff") ? 1 : 0;
        new Level(0, '\0').read();
    }

    List<Statement> statements() {
        return statements;
    }

    List<Span> comments() {
        return comments;
    }

    List<Span> documents() {
        return documents;
    }

    /** The insides of {@code (( ))} commands, which may assign. */
    List<Span> arithmetic() {
        return arithmetic;
    }

    Set<String> functions() {
        return functions;
    }

    boolean background() {
        return background;
    }

    boolean complete() {
        return complete;
    }

    private char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
    }

    private static boolean isOperator(char c) {
        return c == ';' || c == '&' || c == '|' || c == '(' || c == ')' || c == '<' || c == '>';
    }

    private void giveUp() {
        complete = false;
        at = text.length();
    }

    private int lineEnd() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }

    private void skipBlanks() {
        while (peek(0) == ' '
                || peek(0) == '\t'
                || peek(0) == '\r'
                || (peek(0) == '\\' && (peek(1) == '\n' || (peek(1) == '\r' && peek(2) == '\n')))) {
            at = peek(0) == '\\' ? lineEnd() + 1 : at + 1;
        }
    }

    private void readDocuments() {
        for (String delimiter : delimiters) {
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
            documents.add(new Span(start, at));
        }
        delimiters.clear();
    }

    private Span word(int depth, char closer) {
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
            new Level(depth + 1, '`').read();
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
                new Level(depth + 1, ')').read();
            }
        }
    }

    /** Steps past the bracket that matches one already passed, as in an array or in arithmetic. */
    private void group(int depth, char opener, char closer) {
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

    /** The commands of the script itself, or of one subshell or substitution. */
    private final class Level {
        private final int depth;
        private final char closer;
        private List<Span> words = new ArrayList<>();
        private List<Span> inputs = List.of();
        private List<Span> outputs = List.of();
        private int blocks;
        private int cases;
        private boolean inPattern;
        private boolean inTest;
        private boolean conditional;
        private int pipeline = ++pipelines;

        Level(int depth, char closer) {
            this.depth = depth;
            this.closer = closer;
        }

        void read() {
            if (depth > MAX_DEPTH) {
                giveUp();
            }
            for (skipBlanks(); at < text.length(); skipBlanks()) {
                char c = text.charAt(at);
                if (depth > 0 && c == closer && !inPattern && !inTest) {
                    at++;
                    end();
                    return;
                }
                step(c);
            }
            end();
            complete &= depth == 0;
        }

        private void step(char c) {
            if (c == '#') {
                comments.add(new Span(at, lineEnd()));
                at = lineEnd();
            } else if (Words.isSpace(c)) {
                at++;
                if (c == '\n') {
                    endLine();
                }
            } else if (!isOperator(c)) {
                Span word = word(depth, closer);
                if (word.start() == word.end()) {
                    at++;
                } else {
                    add(word);
                }
            } else if (inPattern || inTest) {
                at++;
                inPattern &= c != ')';
            } else if (c == '<' || c == '>' || (c == '&' && peek(1) == '>')) {
                redirect();
            } else if (c == '(') {
                parenthesis();
            } else {
                separator(c);
            }
        }

        private void endLine() {
            if (!words.isEmpty() && !inTest) {
                endPipeline(false);
            }
            readDocuments();
        }

        private void separator(char c) {
            boolean doubled = peek(1) == c || (c == ';' && peek(1) == '&');
            at += doubled || (c == '|' && peek(1) == '&') ? 2 : 1;
            if (c == '|' && !doubled) {
                end();
                return;
            }
            background |= c == '&' && !doubled;
            inPattern = c == ';' && doubled && cases > 0;
            endPipeline(doubled && c != ';');
        }

        private void parenthesis() {
            int start = ++at;
            if (peek(0) == '(') {
                group(depth + 1, '(', ')');
                arithmetic.add(new Span(start, at));
                return;
            }
            skipBlanks();
            if (peek(0) == ')') {
                at++;
                if (!words.isEmpty()) {
                    functions.add(words.remove(words.size() - 1).of(text));
                }
            } else {
                new Level(depth + 1, ')').read();
            }
        }

        private void redirect() {
            int start = at++;
            if (peek(0) == '(') {
                at++;
                new Level(depth + 1, ')').read();
                words.add(new Span(start, at));
                return;
            }
            Span last = words.isEmpty() ? null : words.get(words.size() - 1);
            if (last != null && last.end() == start && Words.number(last.of(text)) != null) {
                words.remove(words.size() - 1);
            }
            while (at - start < 3 && peek(0) != '\0' && "<>&|".indexOf(peek(0)) >= 0) {
                at++;
            }
            String operator = text.substring(start, at);
            at += operator.equals("<<") && peek(0) == '-' ? 1 : 0;
            skipBlanks();
            Span target = word(depth, closer);
            if (operator.equals("<<")) {
                delimiters.add(
                        target.of(text).replace("'", "").replace("\"", "").replace("\\", ""));
            } else if (operator.equals("<")) {
                inputs = with(inputs, target);
            } else if (operator.contains(">") && !operator.endsWith("&")) {
                outputs = with(outputs, target);
            }
        }

        private List<Span> with(List<Span> spans, Span span) {
            List<Span> longer = spans.isEmpty() ? new ArrayList<>() : spans;
            longer.add(span);
            return longer;
        }

        private void add(Span span) {
            // Only so short a word, so early in a command, can be a reserved one.
            String word = (inTest || words.size() <= 2) && span.end() - span.start() <= "function".length()
                    ? span.of(text)
                    : "";
            if (inTest) {
                inTest = !word.equals("]]");
                words.add(span);
            } else if (word.equals("esac") && words.isEmpty() && cases > 0) {
                cases--;
                inPattern = false;
            } else if (inPattern) {
                return;
            } else if (words.isEmpty()) {
                first(span, word);
            } else if (word.equals("in")
                    && words.size() == 2
                    && words.get(0).of(text).equals("case")) {
                words.clear();
                cases++;
                inPattern = true;
            } else if (word.equals("do")
                    && words.size() == 1
                    && words.get(0).of(text).equals("for")) {
                words.clear();
            } else {
                words.add(span);
            }
        }

        private void first(Span span, String word) {
            if (OPENERS.contains(word)) {
                blocks++;
            } else if (CLOSERS.contains(word)) {
                blocks = Math.max(0, blocks - 1);
            } else if (word.equals("function")) {
                skipBlanks();
                functions.add(word(depth, closer).of(text));
            } else if (!JOINERS.contains(word)) {
                blocks += word.equals("for") || word.equals("foreach") || word.equals("select") ? 1 : 0;
                inTest = word.equals("[[");
                words.add(span);
            }
        }

        private void endPipeline(boolean nextIsConditional) {
            end();
            conditional = nextIsConditional;
            pipeline = ++pipelines;
        }

        private void end() {
            if (!words.isEmpty()) {
                statements.add(
                        new Statement(words, inputs, outputs, depth + blocks + cases > 0 || conditional, pipeline));
                words = new ArrayList<>();
            }
            inputs = List.of();
            outputs = List.of();
        }
    }
}

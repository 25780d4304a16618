package sadvise.script.shell;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sadvise.script.text.Span;
import sadvise.script.text.Words;

/** Finds the simple commands, comments and here-documents of a script in one pass. It gives up at what never closes. */
final class ShellParser {
    private static final Set<String> OPENERS = Set.of("if", "while", "until", "{");
    private static final Set<String> CLOSERS = Set.of("fi", "done", "}", "end", "endif");
    private static final Set<String> JOINERS = Set.of("then", "do", "else", "elif", "!");

    private final String text;
    private final ShellCursor cursor;
    private final List<ShellStatement> statements = new ArrayList<>();
    private final List<Span> comments = new ArrayList<>();
    private final List<Span> documents = new ArrayList<>();
    /** The insides of {@code (( ))} commands, which may assign. */
    private final List<Span> arithmetic = new ArrayList<>();

    private final Set<String> functions = new HashSet<>();
    private final List<String> delimiters = new ArrayList<>();
    private boolean background;
    private int pipelines;

    ShellParser(String text) {
        this.text = text;
        cursor = new ShellCursor(text, (depth, closer) -> new Level(depth, closer).read());
        new Level(0, '\0').read();
    }

    /** The script with its words expanded, given its arguments. */
    ShellScript toScript(List<String> arguments, Map<String, String> environment) {
        List<ShellCommand> commands = new ShellEvaluator(text, arguments, environment).evaluate(statements, arithmetic);
        return new ShellScript(commands, comments, documents, functions, background, cursor.complete());
    }

    /** The commands of the script itself, or of one subshell or substitution. */
    private final class Level {
        private final int depth;
        private final char closer;
        private final List<Span> words = new ArrayList<>();
        private final List<Span> inputs = new ArrayList<>();
        private final List<Span> outputs = new ArrayList<>();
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
            if (depth > ShellCursor.MAX_DEPTH) {
                cursor.giveUp();
            }
            for (cursor.skipBlanks(); cursor.hasMore(); cursor.skipBlanks()) {
                char c = cursor.peek(0);
                if (depth > 0 && c == closer && !inPattern && !inTest) {
                    cursor.skip(1);
                    end();
                    return;
                }
                step(c);
            }
            end();
            if (depth > 0) {
                cursor.giveUp();
            }
        }

        private void step(char c) {
            if (c == '#') {
                comments.add(cursor.restOfLine());
            } else if (Words.isSpace(c)) {
                cursor.skip(1);
                if (c == '\n') {
                    endLine();
                }
            } else if (!ShellCursor.isOperator(c)) {
                Span word = cursor.word(depth, closer);
                if (word.start() == word.end()) {
                    cursor.skip(1);
                } else {
                    add(word);
                }
            } else if (inPattern || inTest) {
                cursor.skip(1);
                inPattern &= c != ')';
            } else if (c == '<' || c == '>' || (c == '&' && cursor.peek(1) == '>')) {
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
            delimiters.forEach(delimiter -> documents.add(cursor.document(delimiter)));
            delimiters.clear();
        }

        private void separator(char c) {
            boolean doubled = cursor.peek(1) == c || (c == ';' && cursor.peek(1) == '&');
            cursor.skip(doubled || (c == '|' && cursor.peek(1) == '&') ? 2 : 1);
            if (c == '|' && !doubled) {
                end();
                return;
            }
            background |= c == '&' && !doubled;
            inPattern = c == ';' && doubled && cases > 0;
            endPipeline(doubled && c != ';');
        }

        private void parenthesis() {
            cursor.skip(1);
            int start = cursor.at();
            if (cursor.peek(0) == '(') {
                cursor.group(depth + 1, '(', ')');
                arithmetic.add(new Span(start, cursor.at()));
                return;
            }
            cursor.skipBlanks();
            if (cursor.peek(0) == ')') {
                cursor.skip(1);
                if (!words.isEmpty()) {
                    functions.add(words.remove(words.size() - 1).of(text));
                }
            } else {
                new Level(depth + 1, ')').read();
            }
        }

        private void redirect() {
            int start = cursor.at();
            cursor.skip(1);
            if (cursor.peek(0) == '(') {
                cursor.skip(1);
                new Level(depth + 1, ')').read();
                words.add(new Span(start, cursor.at()));
                return;
            }
            Span last = words.isEmpty() ? null : words.get(words.size() - 1);
            if (last != null && last.end() == start && Words.number(last.of(text)) != null) {
                words.remove(words.size() - 1);
            }
            while (cursor.at() - start < 3 && cursor.peek(0) != '\0' && "<>&|".indexOf(cursor.peek(0)) >= 0) {
                cursor.skip(1);
            }
            String operator = text.substring(start, cursor.at());
            cursor.skip(operator.equals("<<") && cursor.peek(0) == '-' ? 1 : 0);
            cursor.skipBlanks();
            Span target = cursor.word(depth, closer);
            if (operator.equals("<<")) {
                delimiters.add(
                        target.of(text).replace("'", "").replace("\"", "").replace("\\", ""));
            } else if (operator.equals("<")) {
                inputs.add(target);
            } else if (operator.contains(">") && !operator.endsWith("&")) {
                outputs.add(target);
            }
        }

        private void add(Span span) {
            String word = span.of(text);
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
                cursor.skipBlanks();
                functions.add(cursor.word(depth, closer).of(text));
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
                boolean nested = depth + blocks + cases > 0 || conditional;
                statements.add(new ShellStatement(
                        List.copyOf(words), List.copyOf(inputs), List.copyOf(outputs), nested, pipeline));
            }
            words.clear();
            inputs.clear();
            outputs.clear();
        }
    }
}

package sadvise.script.submit;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.job.Digest;
import sadvise.script.text.Words;

/** What a script does, apart from what it asks for. */
public final class ScriptBody {
    private ScriptBody() {}

    /** A fingerprint that edits to directives, comments, blank lines and indentation leave unchanged. */
    public static String digest(String text) {
        return Digest.of(lines(text).map(line -> line + "\n").collect(Collectors.joining()));
    }

    /** Its lines without those. */
    public static Stream<String> lines(String text) {
        return text.lines().map(line -> withoutComment(line).strip()).filter(line -> !line.isEmpty());
    }

    private static String withoutComment(String line) {
        char quote = 0;
        boolean escaped = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (escaped) {
                escaped = false;
            } else if (c == '\\' && quote != '\'') {
                escaped = true;
            } else if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '#' && (i == 0 || Words.isSpace(line.charAt(i - 1)))) {
                return line.substring(0, i);
            }
        }
        return line;
    }
}

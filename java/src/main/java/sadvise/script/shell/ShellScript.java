package sadvise.script.shell;

import java.util.List;
import java.util.Map;
import java.util.Set;
import sadvise.script.text.Span;
import sadvise.script.text.Words;

/**
 * What a script's body says.
 *
 * @param commands in the order in which they end, so a substitution comes before the command that holds it
 * @param comments each from its {@code #} to the end of its line; none lies in a quotation or a here-document
 * @param hereDocuments the bodies of here-documents
 * @param functions the names of those that the script defines
 * @param background whether anything is started with {@code &}
 * @param understood false when reading stopped early, or never began; a command that is absent then proves nothing
 */
public record ShellScript(
        List<ShellCommand> commands,
        List<Span> comments,
        List<Span> hereDocuments,
        Set<String> functions,
        boolean background,
        boolean understood) {
    /** The body of a script with more characters than this is not read. */
    public static final int MAX_LENGTH = 256 * 1024;

    private static final ShellScript UNREAD = new ShellScript(List.of(), List.of(), List.of(), Set.of(), false, false);
    private static final Set<String> SHELLS = Set.of("sh", "bash", "zsh", "ksh", "dash", "ash", "csh", "tcsh");

    /** Reads a script whose arguments are unknown. {@code $HOME} reads as {@code ~}. */
    public static ShellScript read(String text) {
        return read(text, List.of());
    }

    /** Never throws. A script for another interpreter, such as Python, is not understood. */
    public static ShellScript read(String text, List<String> arguments) {
        return read(text, arguments, Map.of());
    }

    /** The same, with variables that are set when the script starts. */
    public static ShellScript read(String text, List<String> arguments, Map<String, String> environment) {
        return text.length() > MAX_LENGTH || !isShell(text)
                ? UNREAD
                : new ShellParser(text).toScript(arguments, environment);
    }

    private static boolean isShell(String text) {
        return !text.startsWith("#!")
                || Words.split(Words.before(text, '\n').substring(2)).stream()
                        .map(Words::baseName)
                        .anyMatch(SHELLS::contains);
    }
}

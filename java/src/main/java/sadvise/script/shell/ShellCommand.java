package sadvise.script.shell;

import java.util.List;
import sadvise.script.text.Words;

/**
 * One simple command. {@code export A=1} and a bare assignment have assignments and no words.
 *
 * @param line where it starts, from 1
 * @param inputs the files that it reads by redirection
 * @param outputs the files that it writes by redirection
 * @param nested whether it is in a branch, loop, function or substitution, and so may run never or often
 * @param pipeline equal for the commands of one pipeline
 */
public record ShellCommand(
        int line,
        List<Assignment> assignments,
        List<ShellWord> words,
        List<ShellWord> inputs,
        List<ShellWord> outputs,
        boolean nested,
        int pipeline) {
    /** A variable and the value that it gets. */
    public record Assignment(String name, ShellWord value) {}

    /** The first word without its directory; empty if there is none. */
    public String program() {
        return words.isEmpty() ? "" : Words.baseName(words.get(0).text());
    }
}

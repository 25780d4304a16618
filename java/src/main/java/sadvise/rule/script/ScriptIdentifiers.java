package sadvise.rule.script;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.text.Words;

/** The programs, flags and variables that a script names. */
final class ScriptIdentifiers {
    /** Commands that only name things, such as an MPI module, and start nothing. */
    private static final Set<String> INERT = Set.of("echo", "printf", "module", "ml", "spack", "which");

    private ScriptIdentifiers() {}

    /** Those outside comments and messages. */
    static Set<String> in(ShellScript script, String text) {
        Set<String> written = new HashSet<>();
        List<ShellCommand> commands = script.commands();
        for (int i = 0; i < commands.size(); i++) {
            ShellCommand command = commands.get(i);
            for (ShellCommand.Assignment assignment : command.assignments()) {
                written.add(assignment.name());
                written.add(assignment.value().raw());
            }
            boolean piped = i + 1 < commands.size() && commands.get(i + 1).pipeline() == command.pipeline();
            if (piped || !command.outputs().isEmpty() || !INERT.contains(command.program())) {
                command.words().forEach(word -> written.add(word.raw()));
            }
        }
        script.hereDocuments().forEach(span -> written.add(span.of(text)));
        return written.stream().flatMap(raw -> split(raw).stream()).collect(Collectors.toSet());
    }

    static List<String> split(String raw) {
        return Words.splitAt(raw, c -> !Character.isLetterOrDigit(c) && "_.+-".indexOf(c) < 0);
    }
}

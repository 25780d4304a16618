package sadvise.rule.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.script.shell.Command;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.Word;

/** What the commands of a script do with the job's CPUs and nodes, as far as can be told. */
final class Body {
    private static final Set<String> SHELLS =
            Set.of("bash", "sh", "zsh", "ksh", "csh", "tcsh", "eval", "ctest", "pytest");

    private static final List<String> LAUNCHER_HINTS = List.of(
            "mpirun", "mpiexec", "srun", "launch", "nodelist", "nodefile", "hostfile", "hostlist", "machinefile");

    /** A grid of ranks, such as {@code 2x2} or {@code 8,4,1}. */
    private static final Pattern GRID = Pattern.compile("\\d{1,4}([x,]\\d{1,4}){1,3}");

    private final String text;
    private final Programs programs;
    private final ShellScript script;
    private final List<Command> local = new ArrayList<>();
    private final List<Invocation> invocations = new ArrayList<>();
    private final List<Invocation> work = new ArrayList<>();
    private final List<Count> threads = new ArrayList<>();
    private final List<Count> ranks = new ArrayList<>();
    private final Set<String> remote = new HashSet<>();
    /** The thread variables that nothing has run with since they were set. */
    private final Map<String, Count> unread = new HashMap<>();

    private @Nullable Set<String> names;
    private @Nullable Boolean namesLauncher;

    Body(String text, Programs programs) {
        this.text = text;
        this.programs = programs;
        script = ShellScript.read(text);
        if (script.understood()) {
            for (Command command : script.commands()) {
                add(command);
                if (!command.nested() && command.program().equals("exit")) {
                    break;
                }
            }
            threads.removeIf(count -> count.invocation() != null
                    && remote.contains(count.invocation().program()));
        }
    }

    ShellScript script() {
        return script;
    }

    /** The assignments and the commands that do work in this job, up to the script's own {@code exit}. */
    List<Command> local() {
        return local;
    }

    List<Invocation> invocations() {
        return invocations;
    }

    List<Count> threads() {
        return threads;
    }

    List<Count> ranks() {
        return ranks;
    }

    /** The commands that may take real CPU time. */
    List<Invocation> work() {
        return work;
    }

    /** Whether it runs code that the script does not show, which may start workers of its own. */
    boolean isInterpreted(Invocation call) {
        return programs.is(Programs.Kind.INTERPRETER, call.program())
                || call.program().startsWith("python")
                || call.program().endsWith(".py");
    }

    /** Whether it runs a program that may start a worker for each task, with no launcher in view. */
    boolean maySpawnWorkers() {
        return work.stream().anyMatch(call -> programs.is(Programs.Kind.SPAWNER, call.program()));
    }

    /** Whether some of its work is done in other jobs or on other machines. */
    boolean hasRemoteWork() {
        return !remote.isEmpty();
    }

    String text() {
        return text;
    }

    /** Whether the ranks must be as many as are written: the work is split for that number, or several are compared. */
    boolean hasFixedRanks() {
        return ranks.stream()
                                .map(Count::number)
                                .filter(number -> number > 1)
                                .distinct()
                                .count()
                        > 1
                || ranks.stream()
                        .map(Count::invocation)
                        .anyMatch(call -> call != null
                                && call.arguments().stream().map(Word::text).anyMatch(this::splitsWork));
    }

    private boolean splitsWork(String argument) {
        int equals = argument.indexOf('=');
        return programs.is(Programs.Kind.SPLITTER, equals < 0 ? argument : argument.substring(0, equals))
                || GRID.matcher(argument.substring(equals + 1)).matches();
    }

    /** Whether a word or variable of this name appears outside comments and messages. */
    boolean mentions(String... wanted) {
        return Arrays.stream(wanted).anyMatch(names()::contains);
    }

    /** Whether anything in the script names a way to start ranks or to reach another node. */
    boolean namesLauncher() {
        if (namesLauncher == null) {
            String all = String.join(" ", names()).toLowerCase(Locale.ROOT);
            namesLauncher = LAUNCHER_HINTS.stream().anyMatch(all::contains)
                    || names().stream().anyMatch(this::reachesOut);
        }
        return namesLauncher;
    }

    private boolean reachesOut(String name) {
        return programs.is(Programs.Kind.LAUNCHER, name) || programs.is(Programs.Kind.SPREADER, name);
    }

    /** Whether it runs shell code that is not in view: another script, or a command held in an unknown variable. */
    boolean hidesCommands() {
        boolean endsBySourcing = !invocations.isEmpty()
                && List.of("source", ".")
                        .contains(invocations.get(invocations.size() - 1).program());
        return !script.understood()
                || endsBySourcing
                || work().stream()
                        .map(Invocation::program)
                        .anyMatch(program -> program.indexOf(Word.UNKNOWN) >= 0
                                || SHELLS.contains(program)
                                || (program.contains(".") ? program.endsWith("sh") : program.startsWith("run")));
    }

    /** {@code eval "$(conda shell.bash hook)"} and its like. */
    private static boolean isSetup(Invocation call) {
        return call.program().equals("eval")
                && call.arguments().stream()
                        .map(Word::raw)
                        .anyMatch(raw -> raw.contains(" hook") || raw.contains(" init") || raw.contains("spack "));
    }

    private void add(Command command) {
        Invocation call = command.words().isEmpty() ? null : Invocation.of(command, programs);
        for (Command.Assignment assignment : command.assignments()) {
            if (programs.is(Programs.Kind.VARIABLE, assignment.name())) {
                Count count = new Count(assignment.name(), assignment.value(), command, call);
                Count overridden = call == null ? unread.put(count.name(), count) : null;
                if (overridden != null && !(overridden.command().nested() && command.nested())) {
                    threads.remove(threads.lastIndexOf(overridden));
                }
                threads.add(count);
            }
        }
        if (call == null) {
            local.add(command);
            return;
        }
        invocations.add(call);
        boolean light = programs.is(Programs.Kind.LIGHT, call.program());
        if (call.isLaunched() || !(light || script.functions().contains(call.program()) || isSetup(call))) {
            work.add(call);
        }
        if (call.isLaunched() || !light) {
            unread.clear();
        }
        if (call.isLaunched()) {
            ranks.addAll(Count.find(
                    call.launcher(),
                    programs.flags(Programs.Kind.LAUNCHER, call.launcher()),
                    call.launcherOptions(),
                    call));
        }
        if (call.program().equals("unset")) {
            call.arguments().stream()
                    .map(word -> unread.remove(word.text()))
                    .filter(Objects::nonNull)
                    .forEach(threads::remove);
        }
        if (sendsWorkAway(call)) {
            remote.add(call.program());
        } else if (!light && !onlyTransfers(call)) {
            local.add(command);
            threads.addAll(Count.find(
                    call.program(), programs.flags(Programs.Kind.THREADED, call.program()), call.arguments(), call));
            threads.addAll(
                    Count.find(call.program(), programs.flags(Programs.Kind.THREADED, "*"), call.arguments(), call));
        }
    }

    /** Counts given to a workflow tool that submits jobs, or to a command run elsewhere, are not this job's. */
    private boolean sendsWorkAway(Invocation call) {
        return programs.is(Programs.Kind.SPREADER, call.program())
                || dispatches(call)
                || multiplies(call, this::reachesOut);
    }

    private boolean dispatches(Invocation call) {
        List<Word> words = call.arguments();
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i).text();
            int equals = word.indexOf('=');
            if (programs.is(Programs.Kind.DISPATCHER, equals < 0 ? word : word.substring(0, equals))) {
                String value =
                        equals < 0 && i + 1 < words.size() ? words.get(i + 1).text() : word.substring(equals + 1);
                return !value.equals("local");
            }
        }
        return false;
    }

    /** Downloads side by side wait on the network, and need no CPU each. */
    private boolean onlyTransfers(Invocation call) {
        return multiplies(call, name -> programs.is(Programs.Kind.TRANSFER, name));
    }

    /** Whether it runs several things at once, and its arguments hold such a name. */
    private boolean multiplies(Invocation call, Predicate<String> name) {
        return programs.is(Programs.Kind.MULTIPLIER, call.program())
                && call.arguments().stream()
                        .flatMap(word -> Names.split(word.text()).stream())
                        .anyMatch(name);
    }

    private Set<String> names() {
        if (names == null) {
            names = Names.in(script, text);
        }
        return names;
    }
}

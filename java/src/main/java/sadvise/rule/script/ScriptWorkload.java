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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.rule.script.KnownPrograms.Kind;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/** What the commands of a script do with the job's CPUs and nodes, as far as can be told. */
public final class ScriptWorkload {
    private static final Set<String> SHELLS =
            Set.of("bash", "sh", "zsh", "ksh", "csh", "tcsh", "eval", "ctest", "pytest");

    private static final List<String> LAUNCHER_HINTS = List.of(
            "mpirun", "mpiexec", "srun", "launch", "nodelist", "nodefile", "hostfile", "hostlist", "machinefile");

    /** A grid of ranks, such as {@code 2x2} or {@code 8,4,1}. */
    private static final Pattern GRID = Pattern.compile("\\d{1,4}([x,]\\d{1,4}){1,3}");

    private final String text;
    private final KnownPrograms programs;
    private final ShellScript script;
    private final List<ShellCommand> localCommands = new ArrayList<>();
    private final List<ProgramCall> calls = new ArrayList<>();
    private final List<ProgramCall> computeCalls = new ArrayList<>();
    private final List<ParallelCount> threads = new ArrayList<>();
    private final List<ParallelCount> ranks = new ArrayList<>();
    private final Set<String> remote = new HashSet<>();
    /** The thread variables that nothing has run with since they were set. */
    private final Map<String, ParallelCount> unread = new HashMap<>();

    private @Nullable Set<String> names;

    public ScriptWorkload(String text, KnownPrograms programs) {
        this.text = text;
        this.programs = programs;
        script = ShellScript.read(text);
        if (script.understood()) {
            for (ShellCommand command : script.commands()) {
                add(command);
                if (!command.nested() && command.program().equals("exit")) {
                    break;
                }
            }
            threads.removeIf(count ->
                    count.call() != null && remote.contains(count.call().program()));
        }
    }

    public ShellScript script() {
        return script;
    }

    /** The assignments and the commands that do work in this job, up to the script's own {@code exit}. */
    public List<ShellCommand> localCommands() {
        return localCommands;
    }

    public List<ProgramCall> calls() {
        return calls;
    }

    public List<ParallelCount> threads() {
        return threads;
    }

    public List<ParallelCount> ranks() {
        return ranks;
    }

    /** The commands that may take real CPU time. */
    public List<ProgramCall> computeCalls() {
        return computeCalls;
    }

    /** Whether it runs code that the script does not show, which may start workers of its own. */
    public boolean isInterpreted(ProgramCall call) {
        return programs.is(Kind.INTERPRETER, call.program())
                || call.program().startsWith("python")
                || call.program().endsWith(".py");
    }

    /** Whether it runs a program that may start a worker for each task, with no launcher in view. */
    public boolean maySpawnWorkers() {
        return computeCalls.stream().anyMatch(call -> programs.is(Kind.SPAWNER, call.program()));
    }

    /** Whether some of its work is done in other jobs or on other machines. */
    public boolean hasRemoteWork() {
        return !remote.isEmpty();
    }

    public String text() {
        return text;
    }

    /** Whether the ranks must be as many as are written: the work is split for that number, or several are compared. */
    public boolean hasFixedRanks() {
        IntStream counts = ranks.stream().mapToInt(ParallelCount::number).filter(number -> number > 1);
        return counts.distinct().count() > 1
                || ranks.stream()
                        .map(ParallelCount::call)
                        .anyMatch(call ->
                                call != null && call.arguments().stream().anyMatch(this::splitsWork));
    }

    private boolean splitsWork(ShellWord word) {
        String argument = word.text();
        return programs.is(Kind.SPLITTER, Words.before(argument, '='))
                || GRID.matcher(argument.substring(argument.indexOf('=') + 1)).matches();
    }

    /** Whether a word or variable of this name appears outside comments and messages. */
    public boolean mentions(String... wanted) {
        return Arrays.stream(wanted).anyMatch(names()::contains);
    }

    /** Whether anything in the script names a way to start ranks or to reach another node. */
    public boolean namesLauncher() {
        String all = String.join(" ", names()).toLowerCase(Locale.ROOT);
        return LAUNCHER_HINTS.stream().anyMatch(all::contains)
                || names().stream().anyMatch(this::startsRemoteWork);
    }

    private boolean startsRemoteWork(String name) {
        return programs.is(Kind.LAUNCHER, name) || programs.is(Kind.SPREADER, name);
    }

    /** Whether it runs shell code that is not in view: another script, or a command held in an unknown variable. */
    public boolean hidesCommands() {
        boolean endsBySourcing = !calls.isEmpty()
                && List.of("source", ".").contains(calls.get(calls.size() - 1).program());
        return !script.understood()
                || endsBySourcing
                || computeCalls().stream()
                        .map(ProgramCall::program)
                        .anyMatch(program -> program.indexOf(ShellWord.UNKNOWN) >= 0
                                || SHELLS.contains(program)
                                || (program.contains(".") ? program.endsWith("sh") : program.startsWith("run")));
    }

    /** {@code eval "$(conda shell.bash hook)"} and its like. */
    private static boolean isSetup(ProgramCall call) {
        return call.program().equals("eval")
                && call.arguments().stream()
                        .map(ShellWord::raw)
                        .anyMatch(raw -> raw.contains(" hook") || raw.contains(" init") || raw.contains("spack "));
    }

    private void add(ShellCommand command) {
        ProgramCall call = command.words().isEmpty() ? null : ProgramCall.of(command, programs);
        for (ShellCommand.Assignment assignment : command.assignments()) {
            if (programs.is(Kind.VARIABLE, assignment.name())) {
                ParallelCount count = new ParallelCount(assignment.name(), assignment.value(), command, call);
                ParallelCount overridden = call == null ? unread.put(count.name(), count) : null;
                if (overridden != null && !(overridden.command().nested() && command.nested())) {
                    threads.remove(threads.lastIndexOf(overridden));
                }
                threads.add(count);
            }
        }
        if (call == null) {
            localCommands.add(command);
            return;
        }
        calls.add(call);
        boolean light = programs.is(Kind.LIGHT, call.program());
        if (call.isLaunched() || !(light || script.functions().contains(call.program()) || isSetup(call))) {
            computeCalls.add(call);
        }
        if (call.isLaunched() || !light) {
            unread.clear();
        }
        if (call.isLaunched()) {
            ranks.addAll(ParallelCount.find(
                    call.launcher(), programs.flags(Kind.LAUNCHER, call.launcher()), call.launcherOptions(), call));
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
            localCommands.add(command);
            for (String entry : List.of(call.program(), "*")) {
                threads.addAll(ParallelCount.find(
                        call.program(), programs.flags(Kind.THREADED, entry), call.arguments(), call));
            }
        }
    }

    /** Counts given to a workflow tool that submits jobs, or to a command run elsewhere, are not this job's. */
    private boolean sendsWorkAway(ProgramCall call) {
        return programs.is(Kind.SPREADER, call.program())
                || dispatches(call)
                || runsInParallel(call, this::startsRemoteWork);
    }

    private boolean dispatches(ProgramCall call) {
        List<ShellWord> words = call.arguments();
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i).text();
            int equals = word.indexOf('=');
            if (programs.is(Kind.DISPATCHER, equals < 0 ? word : word.substring(0, equals))) {
                String value =
                        equals < 0 && i + 1 < words.size() ? words.get(i + 1).text() : word.substring(equals + 1);
                return !value.equals("local");
            }
        }
        return false;
    }

    /** Downloads side by side wait on the network, and need no CPU each. */
    private boolean onlyTransfers(ProgramCall call) {
        return runsInParallel(call, name -> programs.is(Kind.TRANSFER, name));
    }

    /** Whether it runs several things at once, and its arguments hold such a name. */
    private boolean runsInParallel(ProgramCall call, Predicate<String> name) {
        return programs.is(Kind.MULTIPLIER, call.program())
                && call.arguments().stream()
                        .flatMap(word -> ScriptIdentifiers.split(word.text()).stream())
                        .anyMatch(name);
    }

    private Set<String> names() {
        if (names == null) {
            names = ScriptIdentifiers.in(script, text);
        }
        return names;
    }
}

package sadvise.scheduler.foreign;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.Durations;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.option.SbatchError;
import sadvise.script.submit.SbatchReading;

/** Collects what a script's directives become: sbatch's options, lines for the job to start with, and remarks. */
public final class Translation {
    /** An option, with the line that it stands for, or 0. */
    public record OptionAtLine(SlurmOption option, int line) {}

    private static final Pattern VARIABLE = Pattern.compile("\\$[A-Za-z_{(]");
    private static final Pattern NAME = Pattern.compile("[\\w.,+/@:-]+");
    private static final Pattern HOME = Pattern.compile("^(?:~|\\$HOME|\\$\\{HOME})(?=/|$)");

    private final Scheduler scheduler;
    private final String home;
    private final Map<String, OptionAtLine> options = new LinkedHashMap<>();
    private final Set<ConversionRemark> remarks = new LinkedHashSet<>();
    private final Map<String, String> exports = new LinkedHashMap<>();
    private String shell = "";

    public Translation(Scheduler scheduler, String home) {
        this.scheduler = scheduler;
        this.home = home;
    }

    /** A later value replaces an earlier one, as it does for qsub and bsub. */
    public void set(int line, String name, Object value) {
        options.remove(name);
        options.put(name, new OptionAtLine(new SlurmOption(name, value.toString()), line));
    }

    public void unset(String name) {
        options.remove(name);
    }

    public boolean has(String name) {
        return options.containsKey(name);
    }

    /** Sets an option whose value is the name of a queue, an account or the like. */
    public void setName(DirectiveFlag flag, String option, String name) {
        if (NAME.matcher(name).matches()) {
            set(flag.line(), option, name);
        } else {
            unreadable(flag, "a name");
        }
    }

    /** Takes a project or a group for the account, unless another option has named one. */
    public void setAccountIfFree(DirectiveFlag flag, String hintIfTaken) {
        if (has("account")) {
            noEquivalent(flag, hintIfTaken);
        } else {
            setName(flag, "account", flag.value());
        }
    }

    public void setRequeue(int line, boolean allowed) {
        unset(allowed ? "no-requeue" : "requeue");
        set(line, allowed ? "requeue" : "no-requeue", "");
    }

    public void setDependency(int line, String conditions) {
        set(line, "dependency", conditions);
        differs(line, "the job ids in --dependency must be Slurm's");
    }

    public void setTime(DirectiveFlag flag, String option, @Nullable Duration length, String form) {
        if (length == null || length.isZero()) {
            unreadable(flag, "a time of the form " + form);
        } else {
            set(flag.line(), option, Durations.format(length));
        }
    }

    public void setArray(DirectiveFlag flag, String indices) {
        if (ResolvedOptions.toRequest(List.of(new SlurmOption("array", indices)))
                                .array()
                        == null
                || !indices.matches("[\\d,:-]+(?:%\\d+)?")) {
            unreadable(flag, "a range of indices up to 4,000,000");
        } else {
            set(flag.line(), "array", indices);
        }
    }

    /** Sets a path. sbatch expands no variable in one, so the home directory is written out. */
    public void setPath(DirectiveFlag flag, String option, String path) {
        Matcher inHome = HOME.matcher(path);
        boolean expands = inHome.find() && !home.isEmpty();
        String rest = expands ? path.substring(inHome.end()) : path;
        if (path.isEmpty()) {
            unreadable(flag, "a path");
        } else if (VARIABLE.matcher(rest).find() || (path.startsWith("~") && !expands)) {
            noEquivalent(flag, "sbatch expands no variable in a directive; give --" + option + " on its command line");
        } else {
            if (expands) {
                differs(0, "sbatch does not expand ~ or $HOME in a directive, so your home directory is written out");
            }
            set(flag.line(), option, (expands ? home : "") + rest);
        }
    }

    /** A count of at least {@code least}, or null once the fault is remarked on. */
    public @Nullable Integer count(DirectiveFlag flag, int least) {
        Integer count = ForeignAmounts.count(flag.value());
        if (count == null || count < least) {
            unreadable(flag, least == 0 ? "a whole number" : "a whole number above zero");
            return null;
        }
        return count;
    }

    /** Sets an option to a count above zero, and returns it. Zero if there is no such flag, or it cannot be read. */
    public int setCount(@Nullable DirectiveFlag flag, String option) {
        Integer count = flag == null ? null : count(flag, 1);
        if (flag == null || count == null) {
            return 0;
        }
        set(flag.line(), option, count);
        return count;
    }

    /** Asks for nodes that each run as many tasks. Some releases set SLURM_NTASKS only if the total is given too. */
    public void setNodes(int line, int nodes, int tasksPerNode) {
        set(line, "nodes", nodes);
        set(line, "ntasks", (long) nodes * tasksPerNode);
        if (nodes > 1) {
            set(line, "ntasks-per-node", tasksPerNode);
        }
    }

    public void export(String variable, String value) {
        exports.put(variable, value);
    }

    public void useShell(String path) {
        shell = path;
    }

    public void noEquivalent(DirectiveFlag flag, String hint) {
        noEquivalent(flag.line(), flag.written() + ": " + (hint.isEmpty() ? "Slurm has no equivalent" : hint));
    }

    public void unreadable(DirectiveFlag flag, String expected) {
        remark(
                ConversionRemark.Kind.UNREADABLE,
                flag.line(),
                flag.written() + ": "
                        + (VARIABLE.matcher(flag.value()).find()
                                ? scheduler.command() + " expands no variable in a directive"
                                : "expected " + expected));
    }

    /** Notes what was assumed where the script does not say. */
    public void assumed(int line, String text) {
        remark(ConversionRemark.Kind.ASSUMED, line, text);
    }

    /** Notes how the job behaves differently under Slurm. */
    public void differs(int line, String text) {
        remark(ConversionRemark.Kind.DIFFERS, line, text);
    }

    /** Notes something that has no equivalent in Slurm. */
    public void noEquivalent(int line, String text) {
        remark(ConversionRemark.Kind.NO_EQUIVALENT, line, text);
    }

    public void remark(ConversionRemark.Kind kind, int line, String text) {
        remarks.add(new ConversionRemark(kind, line, text));
    }

    /** Takes out what sbatch would refuse, such as a count past its range, and gives the request that is left. */
    public Request toValidRequest() {
        while (true) {
            List<SlurmOption> given =
                    options.values().stream().map(OptionAtLine::option).toList();
            SbatchReading reading = SbatchReading.read(
                    null, "", given.stream().map(SlurmOption::toString).toList(), Map.of());
            SbatchError problem = reading.problems().stream()
                    .filter(found -> has(found.option()))
                    .findFirst()
                    .orElse(null);
            if (problem == null) {
                return ResolvedOptions.toRequest(given);
            }
            OptionAtLine refused = Objects.requireNonNull(options.remove(problem.option()));
            remark(
                    ConversionRemark.Kind.UNREADABLE,
                    refused.line(),
                    "it comes to " + refused.option() + ", which sbatch refuses: " + problem.cause());
        }
    }

    public List<OptionAtLine> options() {
        return List.copyOf(options.values());
    }

    /** In the order of their lines, with those on the whole script last. */
    public List<ConversionRemark> remarks() {
        return remarks.stream()
                .sorted(Comparator.comparingInt(remark -> remark.line() == 0 ? Integer.MAX_VALUE : remark.line()))
                .toList();
    }

    public Map<String, String> exports() {
        return Collections.unmodifiableMap(exports);
    }

    /** The interpreter that a directive names, or empty. */
    public String shell() {
        return shell;
    }
}

package sadvise.scheduler.pbs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.DirectiveFlag;
import sadvise.scheduler.foreign.DirectiveSyntax;
import sadvise.scheduler.foreign.PbsOrLsfDirective;
import sadvise.scheduler.foreign.ScriptSource;
import sadvise.scheduler.foreign.Translation;
import sadvise.script.text.Words;

/** Reads {@code #PBS} lines as the qsub of PBS Pro or Torque does. */
public final class PbsReader {
    private static final Set<String> SWITCHES = Set.of("f", "G", "h", "I", "n", "V", "x", "X", "z");
    private static final Pattern START =
            Pattern.compile("(?:(\\d\\d)?(\\d\\d)(\\d\\d)(\\d\\d))?(\\d\\d)(\\d\\d)(?:\\.\\d\\d)?");
    private static final Pattern JOB_ID = Pattern.compile("(\\d+)(?:\\[(\\d*)])?(?:\\.[\\w.@-]+)?");
    private static final Pattern CHANGES_DIRECTORY = Pattern.compile("\\b(?:cd|pushd)\\s");

    private final Translation into;
    private final ScriptSource source;
    private final PbsResources resources;
    /** The last of each option whose meaning depends on another. */
    private final Map<String, DirectiveFlag> deferred = new HashMap<>();

    private final List<String> variables = new ArrayList<>();

    public PbsReader(Translation into, ScriptSource source) {
        this.into = into;
        this.source = source;
        this.resources = new PbsResources(into, source);
    }

    public DirectiveSyntax read(List<PbsOrLsfDirective> directives) {
        directives.forEach(directive ->
                directive.flags(word -> word.substring(0, 1), SWITCHES, into).forEach(this::translate));
        DirectiveFlag array = deferred.get("array");
        if (array != null) {
            DirectiveFlag throttle = deferred.remove("max_run_subjobs");
            into.setArray(
                    array,
                    array.value().replace("[", "").replace("]", "") + (throttle == null ? "" : "%" + throttle.value()));
        }
        DirectiveFlag export = deferred.get("export");
        if (export != null) {
            into.set(
                    export.line(),
                    "export",
                    Stream.concat(Stream.of("ALL"), variables.stream()).collect(Collectors.joining(",")));
        }
        DirectiveFlag project = deferred.get("P");
        if (project != null) {
            into.setAccountIfFree(project, "a Slurm job has one account, which -A sets; see --wckey");
        }
        DirectiveSyntax syntax = resources.finish(array == null ? "J" : array.name());
        streams();
        if (!into.has("chdir") && !source.mentions(CHANGES_DIRECTORY)) {
            into.differs(
                    0,
                    "PBS starts a job in your home directory, and Slurm in the directory that it was submitted from");
        }
        return syntax;
    }

    private void translate(DirectiveFlag flag) {
        String value = flag.value();
        if (value.isEmpty() && !SWITCHES.contains(flag.name())) {
            into.remark(ConversionRemark.Kind.MISTYPED, flag.line(), flag.written() + " has no value, and is left out");
            return;
        }
        switch (flag.name()) {
            case "l" -> flag.parts(',').forEach(resources::add);
            case "N" -> into.set(flag.line(), "job-name", value);
            case "q" -> queue(flag);
            case "A" -> into.setName(flag, "account", value);
            case "M" -> into.setName(flag, "mail-user", value);
            case "m" -> mail(flag);
            case "J", "t" -> deferred.put("array", flag);
            case "o", "e", "j", "P" -> deferred.put(flag.name(), flag);
            case "d", "w" -> into.setPath(flag, "chdir", value.replaceFirst("^\\$\\{?PBS_O_WORKDIR\\b}?", "."));
            case "h" -> into.set(flag.line(), "hold", "");
            case "n" -> into.set(flag.line(), "exclusive", "");
            case "r" -> into.setRequeue(flag.line(), value.startsWith("y"));
            case "V", "v" -> export(flag);
            case "S" -> into.useShell(value.replaceFirst("[@,].*", ""));
            case "a" -> begin(flag);
            case "W" -> attributes(flag);
            case "k" -> into.noEquivalent(flag, "Slurm always writes output in place as the job runs");
            case "p" -> into.noEquivalent(flag, "a user can only lower a job's priority, with --nice");
            case "I" -> into.noEquivalent(flag, "use salloc for an interactive job");
            default -> into.noEquivalent(flag, "");
        }
    }

    private void queue(DirectiveFlag flag) {
        String queue = flag.value().replaceFirst("@.*", "");
        if (!queue.isEmpty()) {
            into.setName(flag, "partition", queue);
        }
        if (!queue.equals(flag.value())) {
            into.noEquivalent(
                    flag.part(flag.value().substring(queue.length())), "name another cluster with --clusters");
        }
    }

    private void mail(DirectiveFlag flag) {
        String events = flag.value();
        if (!events.matches("[abefjnp]+")) {
            into.unreadable(flag, "some of the letters a, b and e, or n");
            return;
        }
        List<String> types = new ArrayList<>();
        if (events.contains("b")) {
            types.add("BEGIN");
        }
        if (events.contains("e")) {
            types.add("END");
        }
        if (events.contains("a") || events.contains("f")) {
            types.add("FAIL");
        }
        if (events.contains("j") && !types.isEmpty()) {
            types.add("ARRAY_TASKS");
        }
        into.set(flag.line(), "mail-type", types.isEmpty() ? "NONE" : String.join(",", types));
    }

    /** Without ALL, sbatch would pass on nothing else, not even the PATH that PBS's login shell sets. */
    private void export(DirectiveFlag flag) {
        if (flag.value().contains("$")
                || !flag.parts(',').stream().allMatch(part -> part.name().matches("[A-Za-z_]\\w*"))) {
            into.noEquivalent(flag, "--export cannot carry this value; set it in the script, or before sbatch");
            return;
        }
        flag.parts(',').forEach(part -> variables.add(part.written()));
        deferred.put("export", flag);
    }

    private void begin(DirectiveFlag flag) {
        Matcher at = START.matcher(flag.value());
        if (!at.matches()) {
            into.noEquivalent(flag, "give the whole date, as --begin=YYYY-MM-DDTHH:MM");
            return;
        }
        String date = at.group(2) == null
                ? ""
                : Objects.requireNonNullElse(at.group(1), "20") + at.group(2) + "-" + at.group(3) + "-" + at.group(4)
                        + "T";
        into.set(flag.line(), "begin", date + at.group(5) + ":" + at.group(6));
    }

    private void attributes(DirectiveFlag flag) {
        if (flag.value().startsWith("depend=")) {
            depend(flag, flag.part(flag.value()));
            return;
        }
        for (DirectiveFlag attribute : flag.parts(',')) {
            if (attribute.written().equalsIgnoreCase("block=true")) {
                into.set(flag.line(), "wait", "");
            } else if (attribute.written().matches("(?i)x=\"?NACCESSPOLICY:SINGLEJOB\"?")) {
                into.set(flag.line(), "exclusive", "");
            } else if (attribute.name().equals("max_run_subjobs")) {
                deferred.put(attribute.name(), attribute);
            } else {
                into.noEquivalent(
                        attribute,
                        switch (attribute.name()) {
                            case "group_list" -> "if this group paid for the job, name it with --account";
                            case "umask" -> "the job has the umask that sbatch was run with";
                            case "stagein", "stageout" -> "copy the files in the script; see sbcast";
                            default -> "";
                        });
            }
        }
    }

    private void depend(DirectiveFlag flag, DirectiveFlag list) {
        List<String> conditions = new ArrayList<>();
        for (String condition : Words.split(list.value(), ',')) {
            List<String> words = Words.split(condition, ':');
            String type = words.isEmpty()
                    ? ""
                    : words.get(0).replaceFirst("array$", "").replace("afterstart", "after");
            List<Matcher> ids = words.stream().skip(1).map(JOB_ID::matcher).toList();
            if (!type.matches("after(?:ok|notok|any)?")
                    || ids.isEmpty()
                    || !ids.stream().allMatch(Matcher::matches)) {
                into.noEquivalent(flag, "give --dependency a condition such as afterok and a job id");
                return;
            }
            conditions.add(type
                    + ids.stream()
                            .map(id -> ":" + id.group(1)
                                    + (id.group(2) == null || id.group(2).isEmpty() ? "" : "_" + id.group(2)))
                            .collect(Collectors.joining()));
        }
        if (conditions.isEmpty()) {
            into.unreadable(flag, "a condition such as afterok:123");
            return;
        }
        into.setDependency(flag.line(), String.join(",", conditions));
    }

    /** PBS keeps the two streams apart unless told to join them; Slurm joins them unless given two files. */
    private void streams() {
        DirectiveFlag join = deferred.get("j");
        String joined = join == null ? "n" : join.value();
        if (join != null && !List.of("oe", "eo", "n").contains(joined)) {
            into.unreadable(join, "oe, eo or n");
        }
        if (joined.equals("oe") || joined.equals("eo")) {
            String kept = joined.substring(0, 1);
            stream(kept, "output", join);
            DirectiveFlag unused = deferred.get(joined.substring(1));
            if (unused != null) {
                into.noEquivalent(unused, "-j " + joined + " sends both streams to the other file");
            }
        } else {
            stream("o", "output", null);
            stream("e", "error", null);
        }
    }

    private void stream(String letter, String option, @Nullable DirectiveFlag cause) {
        boolean array = into.has("array");
        String usual = "%x." + letter + (array ? "%A.%a" : "%j");
        DirectiveFlag flag = deferred.get(letter);
        into.set(cause == null ? 0 : cause.line(), option, usual);
        if (flag == null) {
            return;
        }
        String path = flag.value()
                .replaceFirst("^[\\w.-]+:", "")
                .replace("%", "%%")
                .replace("^array_index^", "%a")
                .replaceFirst("^\\$\\{?PBS_O_WORKDIR\\b}?/?", "./")
                .replaceAll("\\$\\{?PBS_(?:ARRAYID|ARRAY_INDEX)\\b}?", "%a")
                .replaceAll("\\$\\{?PBS_JOBID\\b}?", array ? "%A_%a" : "%j")
                .replaceAll("\\$\\{?PBS_JOBNAME\\b}?", "%x")
                .replaceAll("\\$\\{?USER\\b}?", "%u");
        DirectiveFlag other = deferred.get(letter.equals("o") ? "e" : "o");
        boolean bareName =
                !Words.baseName(path).contains(".") && !Words.baseName(path).contains("%");
        if (path.endsWith("/") || path.matches("\\.\\.?|~|\\$\\{?HOME}?")) {
            path += (path.endsWith("/") ? "" : "/") + usual;
        } else if (bareName && other != null && other.value().equals(flag.value())) {
            into.differs(0, flag.value() + " is taken for a directory, as both streams go to it");
            path += "/" + usual;
        } else {
            if (bareName && path.contains("/")) {
                into.differs(
                        flag.line(),
                        "if " + flag.value() + " is a directory, add /" + usual + ", as Slurm needs a file");
            }
            path += array && !path.contains("%a") ? "-%a" : "";
        }
        into.setPath(flag, option, path);
    }
}

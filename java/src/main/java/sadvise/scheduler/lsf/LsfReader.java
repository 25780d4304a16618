package sadvise.scheduler.lsf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.DirectiveFlag;
import sadvise.scheduler.foreign.DirectiveSyntax;
import sadvise.scheduler.foreign.ForeignAmounts;
import sadvise.scheduler.foreign.PbsOrLsfDirective;
import sadvise.scheduler.foreign.Translation;
import sadvise.script.text.Words;

/** Reads {@code #BSUB} lines as bsub does. */
public final class LsfReader {
    private static final Set<String> SWITCHES = Set.of(
            "ar", "B", "H", "hl", "I", "Ip", "Is", "IS", "ISp", "ISs", "IX", "K", "N", "Ne", "r", "rn", "tty", "ul",
            "x", "XF");
    private static final Pattern ARRAY = Pattern.compile("([^\\[]*)\\[([^\\]]*)](%.*)?");
    private static final Pattern TIMESTAMP = Pattern.compile("(?:(\\d{4}):(\\d\\d?):(\\d\\d?):)?(\\d\\d?):(\\d\\d)");
    private static final Pattern CONDITION =
            Pattern.compile("(?:(done|ended|exit|started)\\(\\s*(\\d+)\\s*\\)|(\\d+))");

    private final Translation into;
    private final LsfResources resources;
    /** The last of each option whose meaning depends on another. */
    private final Map<String, DirectiveFlag> deferred = new HashMap<>();

    private final Set<String> mail = new LinkedHashSet<>();

    public LsfReader(Translation into, LsfMemory site) {
        this.into = into;
        this.resources = new LsfResources(into, site);
    }

    public DirectiveSyntax read(List<PbsOrLsfDirective> directives) {
        for (PbsOrLsfDirective directive : directives) {
            directive
                    .flags(word -> word.matches("[nMW]\\d.*|R\\w+\\[.*") ? word.substring(0, 1) : word, SWITCHES, into)
                    .forEach(this::translate);
        }
        DirectiveFlag group = deferred.get("G");
        if (group != null) {
            into.setAccountIfFree(group, "a Slurm job has one account, which -P sets");
        }
        stream("output", ".out");
        stream("error", ".err");
        return resources.finish();
    }

    private void translate(DirectiveFlag flag) {
        String value = flag.value();
        int line = flag.line();
        if (value.isEmpty() && flag.name().matches("[JqPGuWnMRoeiw]|oo|eo|cwd|nnodes")) {
            into.remark(ConversionRemark.Kind.MISTYPED, line, flag.written() + " has no value, and is left out");
            return;
        }
        switch (flag.name()) {
            case "n", "nnodes", "M", "R", "gpu" -> resources.add(flag);
            case "W" -> into.setTime(flag, "time", ForeignAmounts.lsfTime(value), "HH:MM");
            case "J" -> name(flag);
            case "Jd" -> into.set(line, "comment", value);
            case "q" -> into.setName(flag, "partition", String.join(",", Words.split(value)));
            case "P" -> into.setName(flag, "account", value);
            case "U" -> into.setName(flag, "reservation", value);
            case "u" -> into.setName(flag, "mail-user", value);
            case "B" -> mail(flag, "BEGIN");
            case "N" -> mail(flag, "END", "FAIL");
            case "Ne" -> mail(flag, "FAIL");
            case "o", "oo" -> deferred.put("output", flag);
            case "e", "eo" -> deferred.put("error", flag);
            case "G" -> deferred.put("G", flag);
            case "i" -> into.setPath(flag, "input", value.replace("%J", "%j").replace("%I", "%a"));
            case "cwd" -> {
                if (value.contains("%")) {
                    into.noEquivalent(flag, "--chdir takes no pattern; make the directory in the script");
                } else {
                    into.setPath(flag, "chdir", value);
                }
            }
            case "x" -> into.set(line, "exclusive", "");
            case "H" -> into.set(line, "hold", "");
            case "K" -> into.set(line, "wait", "");
            case "r", "rn" -> into.setRequeue(line, flag.name().equals("r"));
            case "b" -> timestamp(flag, "begin");
            case "t" -> timestamp(flag, "deadline");
            case "w" -> depend(flag);
            case "env" -> {
                if (value.matches("(?i)all|none")) {
                    into.set(line, "export", value.toUpperCase(Locale.ROOT));
                } else {
                    into.noEquivalent(flag, "list the variables in --export");
                }
            }
            default -> into.noEquivalent(flag, hintFor(flag.name()));
        }
    }

    private void name(DirectiveFlag flag) {
        Matcher array = ARRAY.matcher(flag.value());
        into.unset("array");
        String name = array.matches() ? array.group(1) : flag.value();
        if (!name.isBlank()) {
            into.set(flag.line(), "job-name", name);
        }
        if (array.matches()) {
            into.setArray(flag, array.group(2).replace(" ", "") + Objects.requireNonNullElse(array.group(3), ""));
        }
    }

    private void mail(DirectiveFlag flag, String... types) {
        mail.addAll(List.of(types));
        into.set(flag.line(), "mail-type", String.join(",", mail));
    }

    private void timestamp(DirectiveFlag flag, String option) {
        Matcher at = TIMESTAMP.matcher(flag.value());
        if (!at.matches()) {
            into.noEquivalent(flag, "give the whole date, as --" + option + "=YYYY-MM-DDTHH:MM");
            return;
        }
        String date = at.group(1) == null ? "" : at.group(1) + "-" + at.group(2) + "-" + at.group(3) + "T";
        // Slurm wants two digits for the month, the day and the hour.
        into.set(flag.line(), option, (date + at.group(4) + ":" + at.group(5)).replaceAll("(?<!\\d)\\d(?!\\d)", "0$0"));
    }

    private void depend(DirectiveFlag flag) {
        boolean any = flag.value().contains("||");
        List<String> conditions = new ArrayList<>();
        for (String text : flag.value().split(any ? "\\|\\|" : "&&", -1)) {
            Matcher condition = CONDITION.matcher(text.strip());
            if (!condition.matches()) {
                into.noEquivalent(flag, "--dependency takes job ids, not names, as in afterok:123");
                return;
            }
            conditions.add(switch (Objects.requireNonNullElse(condition.group(1), "done")) {
                        case "done" -> "afterok:";
                        case "ended" -> "afterany:";
                        case "exit" -> "afternotok:";
                        default -> "after:";
                    }
                    + Objects.requireNonNullElse(condition.group(2), condition.group(3)));
        }
        into.setDependency(flag.line(), String.join(any ? "?" : ",", conditions));
    }

    /** {@code -o} and {@code -e} append, while {@code -oo} and {@code -eo} overwrite. All of an array has one %J. */
    private void stream(String option, String extension) {
        DirectiveFlag flag = deferred.get(option);
        if (flag == null) {
            return;
        }
        boolean array = into.has("array");
        String path = (flag.value() + (flag.value().endsWith("/") ? (array ? "%J_%I" : "%J") + extension : ""))
                .replaceAll("%(?![JI])", "%%")
                .replace("%J", array ? "%A" : "%j")
                .replace("%I", array ? "%a" : "0");
        into.setPath(flag, option, path);
        boolean isNewFile = path.contains(array ? "%A" : "%j") && (!array || path.contains("%a"));
        if (flag.name().length() == 1 && !isNewFile && into.has(option)) {
            into.set(flag.line(), "open-mode", "append");
        }
    }

    private static String hintFor(String name) {
        return switch (name) {
            case "m" ->
                "it lists hosts to choose from, and --nodelist asks for all of them; use --partition or --constraint";
            case "L" -> "for a login shell, add -l to the #! line";
            case "a", "app", "alloc_flags", "extsched", "ext" -> "the old site defined what it does";
            case "c" -> "Slurm limits elapsed time, not CPU time";
            case "sp" -> "a user can only lower a job's priority, with --nice";
            case "sla" -> "look for a similar --qos";
            case "wa", "wt" -> "ask for a warning signal with --signal";
            case "E", "Ep" -> "run the command in the script";
            case "I", "Ip", "Is" -> "use salloc for an interactive job";
            default -> "";
        };
    }
}

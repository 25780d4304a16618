package sadvise.script.option;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.SlurmOption;
import sadvise.script.text.Words;

/** What sbatch makes of {@code #BSUB} and {@code #PBS} lines, which is not what their own schedulers make of them. */
public final class ForeignDirectives {
    private static final OptionTable BSUB = new OptionTable(
            "c/chdir= e/error= J/job-name= m/nodelist= M/mem-per-cpu= n/ntasks= o/output= q/partition= W/time= x/exclusive",
            "");
    private static final OptionTable PBS = new OptionTable("""
            a/begin= A/account= c/checkpoint= C/prefix= d/chdir= e/error= h/hold I/interactive j/join= J/array= k/keep=
            l/resources= m/mail-events= M/mail-user= N/job-name= o/output= p/nice= q/partition= r/rerun= S/shell=
            t/array= u/user= v/export= V/all-variables w/chdir= W/attributes= z/no-id
            """, "");
    /** sbatch finds these anywhere in a list, and steps over the rest a character at a time. */
    private static final Pattern RESOURCE = Pattern.compile(
            "(?:arch|host|opsys|other|pmem|pvmem|software|vmem)=[^,]*|(cput|pcput|walltime|file|mem|nodes|proc|naccelerators|accelerator|nice)=([^,]*)|(mpiprocs|ncpus|select)=([^:]*)");

    private final List<GivenOption> options = new ArrayList<>();
    private final Collection<SbatchError> problems;

    private ForeignDirectives(Collection<SbatchError> problems) {
        this.problems = problems;
    }

    /** The options that sbatch takes from a script. What it refuses is added to the problems. */
    public static List<GivenOption> read(String text, Collection<SbatchError> problems) {
        ForeignDirectives foreign = new ForeignDirectives(problems);
        if (!foreign.scan(text, OptionOrigin.Dialect.BSUB, BSUB, foreign::lsf)) {
            foreign.scan(text, OptionOrigin.Dialect.PBS, PBS, foreign::pbs);
        }
        return foreign.options;
    }

    private boolean scan(
            String text, OptionOrigin.Dialect dialect, OptionTable table, Consumer<GivenOption> translate) {
        Directives directives = Directives.read(text, dialect);
        if (!directives.found()) {
            return false;
        }
        // Of LSF's options of several letters, sbatch knows only -cwd.
        List<OptionToken> tokens = directives.components().get(0).stream()
                .map(token -> token.text().equals("-cwd") ? new OptionToken("-c", token.raw(), token.origin()) : token)
                .toList();
        OptionScanner scanner = new OptionScanner(table, tokens);
        scanner.scanAll();
        problems.addAll(directives.problems());
        problems.addAll(scanner.problems());
        scanner.options().forEach(translate);
        return true;
    }

    private void lsf(GivenOption given) {
        String value = given.value();
        switch (given.name()) {
            case "mem-per-cpu" -> set(given, "mem-per-cpu", Words.number(value) == null ? value : value + "K");
            case "ntasks" -> set(given, "ntasks", value.substring(value.indexOf(',') + 1));
            case "nodelist" -> set(given, "nodelist", value.replace(' ', ','));
            default -> options.add(given);
        }
    }

    private void pbs(GivenOption given) {
        if (given.name().equals("resources")) {
            resources(given);
        } else if (OptionTable.SBATCH.has(given.name())) {
            options.add(given);
        }
    }

    private void resources(GivenOption given) {
        Map<String, Integer> chunk = new HashMap<>();
        Matcher match = RESOURCE.matcher(given.value());
        while (match.find()) {
            int group = match.group(1) != null ? 1 : 3;
            if (match.group(group) == null) {
                continue;
            }
            String value = match.group(group + 1);
            chunk.put(match.group(group), Objects.requireNonNullElse(Words.number(value), 0));
            switch (match.group(group)) {
                case "cput", "pcput", "walltime" -> set(given, "time", value);
                case "file" -> set(given, "tmp", value);
                case "mem" -> set(given, "mem", value.replaceFirst("[bB]\\z", ""));
                case "mpiprocs" -> set(given, "ntasks-per-node", value);
                case "ncpus" -> set(given, "mincpus", value);
                case "select" -> set(given, "nodes", value);
                case "proc" -> set(given, "constraint", value);
                case "naccelerators" -> set(given, "gres", "gpu:" + value);
                case "accelerator" -> {
                    if (value.equalsIgnoreCase("true") && !chunk.containsKey("naccelerators")) {
                        set(given, "gres", "gpu:1");
                    }
                }
                case "nodes" -> nodes(given, value);
                default -> set(given, "nice", value);
            }
        }
        int cpus = chunk.getOrDefault("ncpus", 0);
        int ranks = chunk.getOrDefault("mpiprocs", 0);
        if (chunk.containsKey("select") && ranks > 0 && cpus > ranks && cpus % ranks == 0) {
            set(given, "cpus-per-task", Integer.toString(cpus / ranks));
        }
    }

    /** Torque's {@code 2:ppn=4:gpus=1}. Any other word is taken for a host's name. */
    private void nodes(GivenOption given, String list) {
        long nodes = 0;
        long perNode = 0;
        List<String> hosts = new ArrayList<>();
        for (String part : Words.split(list.replace('+', ':'), ':')) {
            Integer count = Words.number(part.substring(part.indexOf('=') + 1));
            if (part.startsWith("ppn=")) {
                perNode += count == null ? 0 : count;
            } else if (part.startsWith("gpus=")) {
                set(given, "gres", "gpu:" + part.substring("gpus=".length()));
            } else if (count != null && part.indexOf('=') < 0) {
                nodes += count;
            } else {
                hosts.add(part);
            }
        }
        if (nodes > 0) {
            set(given, "nodes", Long.toString(nodes));
        }
        if (perNode > 0) {
            set(given, "ntasks", Long.toString(perNode * Math.max(1, nodes)));
        }
        if (!hosts.isEmpty()) {
            set(given, "nodelist", String.join(",", hosts));
        }
    }

    private void set(GivenOption given, String name, String value) {
        options.add(new GivenOption(new SlurmOption(name, value), given.origin()));
    }
}

package sadvise.scheduler.convert;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.foreign.ScriptSource;
import sadvise.scheduler.foreign.Translation;
import sadvise.script.text.Words;

/** Gives a script's commands Slurm's variables in place of the old scheduler's. */
final class VariableTranslator {
    /** A variable that Slurm lacks, and that a command at the start of the job can make. */
    private enum Generated {
        JOB_NODEFILE,
        JOB_HOSTS,
        JOB_HOST_SLOTS
    }

    private static final Map<String, String> NAMES = Words.pairs("""
            PBS_O_WORKDIR=SLURM_SUBMIT_DIR PBS_JOBID=SLURM_JOB_ID PBS_JOBNAME=SLURM_JOB_NAME
            PBS_ARRAYID=SLURM_ARRAY_TASK_ID PBS_ARRAY_INDEX=SLURM_ARRAY_TASK_ID PBS_ARRAY_ID=SLURM_ARRAY_JOB_ID
            PBS_QUEUE=SLURM_JOB_PARTITION PBS_O_QUEUE=SLURM_JOB_PARTITION PBS_O_HOST=SLURM_SUBMIT_HOST
            PBS_SERVER=SLURM_CLUSTER_NAME PBS_NUM_NODES=SLURM_JOB_NUM_NODES PBS_NUM_PPN=SLURM_CPUS_ON_NODE
            PBS_NP=SLURM_NTASKS PBS_NODENUM=SLURM_NODEID PBS_VNODENUM=SLURM_PROCID PBS_TASKNUM=SLURM_PROCID
            PBS_ACCOUNT=SLURM_JOB_ACCOUNT PBS_O_HOME=HOME PBS_O_LOGNAME=USER PBS_O_PATH=PATH PBS_O_SHELL=SHELL
            PBS_NODEFILE=JOB_NODEFILE NCPUS=SLURM_CPUS_ON_NODE
            LS_SUBCWD=SLURM_SUBMIT_DIR LSB_JOBID=SLURM_JOB_ID LSB_BATCH_JID=SLURM_JOB_ID LSB_JOBNAME=SLURM_JOB_NAME
            LSB_JOBINDEX=SLURM_ARRAY_TASK_ID LSB_JOBINDEX_END=SLURM_ARRAY_TASK_MAX LSB_JOBINDEX_STEP=SLURM_ARRAY_TASK_STEP
            LSB_QUEUE=SLURM_JOB_PARTITION LSB_SUB_HOST=SLURM_SUBMIT_HOST LSB_PROJECT_NAME=SLURM_JOB_ACCOUNT
            LSB_DJOB_NUMPROC=SLURM_NTASKS LSB_MAX_NUM_PROCESSORS=SLURM_NTASKS LSB_SUB_USER=USER
            LSB_DJOB_HOSTFILE=JOB_NODEFILE LSB_DJOB_RANKFILE=JOB_NODEFILE LSB_HOSTS=JOB_HOSTS LSB_MCPU_HOSTS=JOB_HOST_SLOTS
            """);
    private static final Pattern PBS_NAME = Pattern.compile("\\bPBS_\\w++|(?<=\\$|\\$\\{)(?:NCPUS|OMP_NUM_THREADS)\\b");
    private static final Pattern LSF_NAME = Pattern.compile("\\bLS[BF]?_\\w++");
    private static final Pattern ASSIGNED = Pattern.compile(
            "(?<![\\w$])(?<!\\$\\{)((?:PBS_|LS[BF]?_|NCPUS|OMP_NUM_THREADS)\\w*+)=(?!\\s?\\$\\{?\\1\\b}?(?:\"|$))|\\b(?:setenv|set|@)\\s+(\\w+)");

    private final ScriptSource source;
    private final Translation into;
    private final Pattern pattern;
    private final Map<String, String> renamed = new LinkedHashMap<>();
    /** Those that the script sets itself, which must not overwrite Slurm's. */
    private final Map<String, String> kept = new LinkedHashMap<>();

    VariableTranslator(ScriptSource source, Scheduler scheduler, Translation into) {
        this.source = source;
        this.into = into;
        this.pattern = scheduler == Scheduler.PBS ? PBS_NAME : LSF_NAME;
        Set<String> assigned = new HashSet<>();
        Map<String, Integer> firstUse = new LinkedHashMap<>();
        source.commands().forEach(number -> {
            String line = source.line(number);
            Matcher use = pattern.matcher(line);
            while (use.find()) {
                boolean expanded = line.startsWith("$", use.start() - 1) || line.startsWith("${", use.start() - 2);
                if (expanded || NAMES.containsKey(use.group())) {
                    firstUse.putIfAbsent(use.group(), number);
                }
            }
            if (!line.stripLeading().startsWith("echo ")) {
                ASSIGNED.matcher(line).results().forEach(set -> assigned.add(set.group(set.group(1) != null ? 1 : 2)));
            }
        });
        firstUse.forEach((name, line) -> plan(name, line, assigned.contains(name)));
    }

    private void plan(String name, int line, boolean assigned) {
        if (name.equals("OMP_NUM_THREADS")) {
            if (!assigned && !into.exports().containsKey(name)) {
                into.differs(
                        line,
                        "PBS Pro sets $OMP_NUM_THREADS to a chunk's ncpus, and Slurm does not; use $SLURM_CPUS_ON_NODE");
            }
            return;
        }
        String own = NAMES.get(name);
        if (name.equals("PBS_NCPUS")) {
            own = into.has("cpus-per-task") ? "SLURM_CPUS_ON_NODE" : "SLURM_NTASKS";
        } else if (name.equals("NCPUS") && into.exports().containsKey("OMP_NUM_THREADS")) {
            own = "OMP_NUM_THREADS";
        } else if (name.equals("LSB_JOBID") && into.has("array")) {
            own = "SLURM_ARRAY_JOB_ID";
        }
        if (own == null) {
            if (!assigned) {
                into.noEquivalent(line, "$" + name + ": Slurm sets no such variable");
            }
            return;
        }
        if (assigned && name.equals("NCPUS")) {
            return;
        }
        (assigned ? kept : renamed).put(name, own);
        if (own.equals("SLURM_NTASKS") && !into.has("ntasks")) {
            if (into.has("nodes")) {
                into.differs(line, "Slurm sets $SLURM_NTASKS only if --ntasks is given");
            } else {
                into.set(0, "ntasks", 1);
            }
        }
        if (name.equals("LSB_JOBINDEX") && !into.has("array")) {
            into.differs(line, "outside an array $SLURM_ARRAY_TASK_ID is unset, where $LSB_JOBINDEX was 0");
        }
    }

    /** One of the variables that the script reads and Slurm leaves unset. */
    Optional<String> example() {
        return renamed.keySet().stream().findFirst();
    }

    String translate(int number) {
        String line = source.line(number);
        return renamed.isEmpty()
                        || source.isOfAnotherJob(number)
                        || line.stripLeading().startsWith("#")
                ? line
                : pattern.matcher(line).replaceAll(use -> renamed.getOrDefault(use.group(), use.group()));
    }

    /** The commands that set what Slurm does not, for the interpreter that a {@code #!} line names. */
    List<String> preamble(String shebang) {
        List<String> programs =
                Words.split(shebang.substring(2)).stream().map(Words::baseName).toList();
        boolean csh = programs.stream().anyMatch(program -> program.endsWith("csh"));
        boolean shell = programs.stream().anyMatch(program -> program.matches("(?:ba|da|k|z|a|t?c)?sh"));
        Map<String, String> values = new LinkedHashMap<>(into.exports());
        List<Generated> made = Stream.of(Generated.values())
                .filter(one -> renamed.containsValue(one.name()) || kept.containsValue(one.name()))
                .toList();
        if (!made.isEmpty()) {
            values.put(Generated.JOB_NODEFILE.name(), "\"`mktemp`\"");
        }
        if (made.contains(Generated.JOB_HOSTS)) {
            values.put(Generated.JOB_HOSTS.name(), "\"`xargs <$JOB_NODEFILE`\"");
        }
        if (made.contains(Generated.JOB_HOST_SLOTS)) {
            values.put(
                    Generated.JOB_HOST_SLOTS.name(),
                    "\"`uniq -c $JOB_NODEFILE | sed -E 's/ *([0-9]+) (.*)/\\2 \\1/' | xargs`\"");
        }
        kept.forEach((name, own) -> values.put(name, csh ? "\"`printenv " + own + "`\"" : "\"${" + own + ":-}\""));
        List<String> lines = new ArrayList<>();
        values.forEach((name, value) -> {
            if (!shell) {
                into.noEquivalent(0, "$" + name + ": Slurm does not set it, and this is not a shell script");
                return;
            }
            String setting = csh ? "setenv " + name + " " + value : "export " + name + "=" + value;
            if (name.equals(Generated.JOB_NODEFILE.name())) {
                lines.add("# Slurm writes no file of hosts. This one has a line for each task.");
                lines.add(setting);
                lines.add("srun printenv SLURMD_NODENAME </dev/null | sort -V >>\"$JOB_NODEFILE\"");
            } else {
                lines.add(setting);
            }
        });
        return lines;
    }
}

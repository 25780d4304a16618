package sadvise.scheduler.convert;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import sadvise.scheduler.foreign.ScriptSource;
import sadvise.scheduler.foreign.Translation;

/** Finds the old scheduler's own commands. Their options differ too much from Slurm's to be rewritten. */
final class SchedulerCommands {
    private static final Pattern CALL = Pattern.compile(
            "(?<![\\w.$-])(qsub|qstat|qdel|qalter|qhold|qrls|pbsnodes|pbsdsh|pbs_tmrsh|aprun|bsub|bjobs|bkill|bmod|bwait|bhosts|bqueues|blaunch|jsrun|lrun|mpirun\\.lsf)(?![\\w./=-])");

    private SchedulerCommands() {}

    /** Remarks on the first use of each. */
    static void find(ScriptSource source, Translation into) {
        Set<String> seen = new HashSet<>();
        source.commands().forEach(number -> {
            String line = source.line(number);
            int comment = line.indexOf(" #");
            CALL.matcher(comment < 0 ? line : line.substring(0, comment))
                    .results()
                    .map(call -> call.group(1))
                    .filter(seen::add)
                    .forEach(command -> into.noEquivalent(
                            number,
                            command + ": rewrite each use with " + counterpart(command) + ", whose options differ"));
        });
    }

    private static String counterpart(String command) {
        return switch (command) {
            case "qsub", "bsub" -> "sbatch";
            case "qstat", "bjobs" -> "squeue";
            case "qdel", "bkill" -> "scancel";
            case "qalter", "qhold", "qrls", "bmod" -> "scontrol";
            case "pbsnodes", "bhosts", "bqueues" -> "sinfo";
            case "bwait" -> "sbatch --dependency";
            default -> "srun";
        };
    }
}

package sadvise.script.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import sadvise.job.SlurmOption;
import sadvise.script.text.Words;

/** The variables that sbatch takes options from. */
public final class SbatchEnvironment {
    /** Each is {@code SBATCH_} and the option's name in capitals, unless the variable's own ending follows. */
    private static final List<String> OPTIONS = Words.split("""
            account array=ARRAY_INX clusters constraint cpus-per-gpu distribution error exclusive export gres gpus
            gpus-per-node gpus-per-socket gpus-per-task hint ignore-pbs input job-name mem-per-cpu mem-per-gpu
            mem=MEM_PER_NODE no-requeue open-mode output overcommit partition qos reservation signal threads-per-core
            time=TIMELIMIT tres-per-task wait wait-all-nodes wckey
            """);

    private SbatchEnvironment() {}

    public static List<GivenOption> read(Map<String, String> environment) {
        List<GivenOption> options = new ArrayList<>();

        for (String entry : OPTIONS) {
            int equals = entry.indexOf('=');
            String variable = "SBATCH_"
                    + entry.substring(equals + 1).toUpperCase(Locale.ROOT).replace('-', '_');
            String value = environment.get(variable);
            if (value != null) {
                options.add(new GivenOption(
                        new SlurmOption(equals < 0 ? entry : entry.substring(0, equals), value),
                        new OptionOrigin.Environment(variable)));
            }
        }
        return options;
    }
}

package sadvise.doctor;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.config.Plugstack;
import sadvise.doctor.CheckResult.Part;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;

/**
 * What is known of the Slurm on this node.
 *
 * @param series that of the commands here, such as 22.05, which may differ from the controller's; empty if unknown
 * @param settings the local slurm.conf, which is what sbatch reads, followed by the controller's configuration
 * @param controllerConfig the latter alone; empty when the controller does not answer
 * @param accounting null when the controller does not answer
 */
record SlurmInstallation(
        String series,
        String settings,
        String controllerConfig,
        @Nullable AccountingConfig accounting) {
    private static final Pattern VERSION = Pattern.compile("(\\d+\\.\\d+)\\.\\S+");

    static SlurmInstallation gather(
            SlurmCommands slurm, Map<String, String> environment, Consumer<CheckResult> report) {
        String series = "";
        String settings = Plugstack.slurmConfText(environment);
        try {
            // Not sbatch, which loads the plugin even for this.
            Matcher version = VERSION.matcher(slurm.run(List.of("scontrol", "--version")));
            series = version.find() ? version.group(1) : "";
            String config = slurm.run(List.of("scontrol", "show", "config"));
            report.accept(CheckResult.ok(Part.SLURM, "Slurm " + series + "; its controller answers"));
            return new SlurmInstallation(
                    series,
                    settings + "\n" + config,
                    config,
                    new ClusterSnapshot(config, "", "", "").toCluster().accounting());
        } catch (SlurmException e) {
            report.accept(CheckResult.failure(
                    Part.SLURM,
                    e,
                    switch (e.kind()) {
                        case NOT_INSTALLED -> "Put Slurm's commands on the PATH.";
                        case NOT_CONFIGURED ->
                            "Run this on a login node, or set SLURM_CONF to the cluster's slurm.conf.";
                        default -> "See that slurmctld and munged run: \"scontrol ping\" should say UP.";
                    }));
            return new SlurmInstallation(series, settings, "", null);
        }
    }

    /** A setting's value, or an empty text. */
    String setting(String name) {
        Matcher line = Pattern.compile("(?im)^[ \\t]*" + name + "[ \\t]*=[ \\t]*([^\\s#]*)")
                .matcher(settings);
        return line.find() ? line.group(1) : "";
    }
}

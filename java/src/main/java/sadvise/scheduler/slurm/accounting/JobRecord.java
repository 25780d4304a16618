package sadvise.scheduler.slurm.accounting;

import java.util.List;
import sadvise.history.Run;
import sadvise.job.SlurmOption;

/**
 * A run, with what accounting knows beyond the figures that advice needs.
 *
 * @param recordedState as sacct words it, such as {@code CANCELLED by 1000}
 * @param reason why it last had to wait, or empty
 * @param options the resource options that it is known to have been given; a script's own are not recorded
 * @param steps a step that was killed for memory has that state, however sacct recorded it
 */
public record JobRecord(
        Run run,
        String recordedState,
        ExitStatus exit,
        String reason,
        String nodeList,
        List<SlurmOption> options,
        List<Step> steps) {
    public JobRecord {
        options = List.copyOf(options);
        steps = List.copyOf(steps);
    }

    JobRecord with(Run other, List<Step> itsSteps) {
        return new JobRecord(other, recordedState, exit, reason, nodeList, options, itsSteps);
    }
}

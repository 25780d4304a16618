package sadvise.scheduler.slurm.accounting;

import java.time.Duration;
import java.util.List;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.Usage;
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
        JobExitCode exit,
        String reason,
        String nodeList,
        List<SlurmOption> options,
        List<Step> steps) {
    public JobRecord {
        options = List.copyOf(options);
        steps = List.copyOf(steps);
    }

    /** This part of a resized job and the next, as one. Its steps will say what it used. */
    JobRecord followedBy(JobRecord next) {
        Run last = next.run;
        Allocation first = run.allocation();
        Duration elapsed = last.elapsed();
        if (elapsed != null && !last.includesTimeOf(run)) {
            elapsed = run.elapsed() == null ? null : elapsed.plus(run.elapsed());
        }
        Run whole = run.with()
                .state(last.state())
                .end(last.end())
                .elapsed(elapsed)
                .allocation(new Allocation(
                        first.cpus(),
                        first.nodes(),
                        first.gpus(),
                        first.memory(),
                        last.allocation().timeLimit()))
                .usage(Usage.UNKNOWN)
                .build();
        return new JobRecord(whole, next.recordedState, next.exit, reason, nodeList, options, List.of());
    }

    /** One task of a row that stands for several that wait, such as {@code 7_[5-9%2]}; else this same record. */
    public JobRecord narrowedTo(String task) {
        return JobId.covers(run.id(), task) ? with(run.withId(task), steps) : this;
    }

    public JobRecord with(Run other, List<Step> itsSteps) {
        return new JobRecord(other, recordedState, exit, reason, nodeList, options, itsSteps);
    }
}

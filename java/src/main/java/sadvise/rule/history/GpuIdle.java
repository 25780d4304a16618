package sadvise.rule.history;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.EvidenceText;
import sadvise.history.CredibleUsage;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.Usage;
import sadvise.job.GpuRequest;
import sadvise.job.Plural;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** GPU accounting shows that similar runs never used their GPUs. */
final class GpuIdle implements Rule<HistoryRuleInputs> {
    private static final int FEWEST_RUNS = 2;
    private static final int MOST_RUNS = 10;

    private static final int ONE_GPU_PERCENT = 100;

    /** A GPU that is this busy alone, with the sum never higher, points to one of several doing all the work. */
    private static final int ONE_GPU_AT_WORK_PERCENT = 90;

    @Override
    public String name() {
        return "gpu-idle";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        GpuRequest asked = past.jobOnCluster().request().gpus();
        int gpus = past.effective().gpus();
        if (asked == null || gpus == 0 || !past.similar().isNamed()) {
            return List.of();
        }
        List<Run> runs = past.sizing().recent().stream()
                .filter(run -> run.state() == RunState.COMPLETED
                        && run.allocation().gpus() >= gpus
                        && run.usage().gpuUtilisation() != null
                        && CredibleUsage.showsGpuUse(
                                run, past.jobOnCluster().cluster().scheduling().release())
                        && Resource.TIME.needed(run) >= Usage.SHORTEST_GPU_SECONDS)
                .limit(MOST_RUNS)
                .toList();
        if (runs.size() < FEWEST_RUNS) {
            return List.of();
        }
        int busiest = runs.stream().mapToInt(GpuIdle::utilisation).max().orElse(0);
        String held = gpus + " asked; " + EvidenceText.lastRuns(runs.size());
        Function<Run, String> fact = run -> "GPU use peaked at " + utilisation(run) + "%, summed over "
                + Plural.of(run.allocation().gpus(), "GPU");
        if (busiest == 0
                && runs.stream()
                        .allMatch(run -> run.usage().gpuMemory() == null
                                || run.usage().gpuMemory().isZero())) {
            Finding finding = Finding.of(
                            name(),
                            Severity.WARNING,
                            FindingTopic.GPUS,
                            held + " never used a GPU; check that the program finds it, or ask for none",
                            0.95)
                    .basedOn(HistoryMessages.basis(runs, fact, "no sample shows GPU work or GPU memory"));
            return List.of(finding.suggesting(asked.changeToNone().stream().toList()));
        }
        if (gpus == 1
                || past.effective().tasks() > 1
                || busiest < ONE_GPU_AT_WORK_PERCENT
                || busiest > ONE_GPU_PERCENT) {
            return List.of();
        }
        return List.of(Finding.of(
                        name(),
                        Severity.NOTE,
                        FindingTopic.GPUS,
                        held + " never did more than one GPU's work",
                        0.9 * (1 - 1.0 / gpus),
                        asked.changeTo(1))
                .basedOn(HistoryMessages.basis(runs, fact, "the sum never exceeded one GPU's 100%")));
    }

    private static int utilisation(Run run) {
        return Objects.requireNonNullElse(run.usage().gpuUtilisation(), 0);
    }
}

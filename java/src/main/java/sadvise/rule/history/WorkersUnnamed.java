package sadvise.rule.history;

import java.util.List;
import sadvise.estimate.Resource;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;
import sadvise.script.workflow.WorkflowEngine;
import sadvise.script.workflow.WorkflowStep;

/** Jobs of submitit or Dask leave most of their memory unused, and get no cut only because they have the default name. */
final class WorkersUnnamed implements Rule<HistoryRuleInputs> {
    private static final double LOW_USE = 0.25;
    private static final double LEAST_UNUSED_MIB = 2048;

    @Override
    public String name() {
        return "workers-unnamed";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        WorkflowStep step = WorkflowStep.of(past.jobOnCluster().submission());
        if (step == null
                || step.tellsJobsApart()
                || !step.name().equals(past.jobOnCluster().request().name())) {
            return List.of();
        }
        double asked = Resource.MEMORY.asked(past.effective());
        double peak = past.similar().largestNeed(Resource.MEMORY);
        if (peak == 0 || peak > LOW_USE * asked || asked - peak < LEAST_UNUSED_MIB) {
            return List.of();
        }
        String remedy = step.engine() == WorkflowEngine.DASK
                ? "give each kind of work its own SLURMCluster(job_name=...)"
                : "give each function its own update_parameters(name=...)";
        return List.of(Finding.of(
                name(),
                Severity.NOTE,
                FindingTopic.MEMORY,
                HistoryMessages.asked(past.jobOnCluster(), Resource.MEMORY) + "; recent jobs of this name peaked at "
                        + Resource.MEMORY.format(peak) + ", but may have done other work; to have them sized, "
                        + remedy,
                0.2));
    }
}

package sadvise.rule.history;

import java.util.List;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.ArraySplitPlan;
import sadvise.estimate.evidence.ArrayOutliers;
import sadvise.job.ArrayRequest;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Severity;

/** Suggests two submissions for an array in which a few tasks need far more than the rest. */
final class ArraySplit {

    private static final int LONGEST_LIST = 200;

    private ArraySplit() {}

    /** The two submissions are in the message, because they cannot be applied to the one at hand. */
    static List<Finding> of(String rule, HistoryRuleInputs past, Resource resource) {
        ArrayRequest array = past.jobOnCluster().request().array();
        ArraySplitPlan plan = past.sizing().arraySplit(resource);
        if (array == null || plan == null || past.jobOnCluster().submission().readsArrayBounds()) {
            return List.of();
        }
        ArrayOutliers few = plan.outliers();
        double large = plan.forOutliers();
        double rest = plan.forRest();
        String others = ArrayRequest.ranges(few.rest());
        boolean sameTasks =
                array.tasks() == few.indices().size() + few.rest().size() && others.length() <= LONGEST_LIST;

        String message = (few.indices().size() == 1 ? "task " : "tasks ") + ArrayRequest.ranges(few.indices())
                + " of array "
                + few.arrayId() + " needed "
                + (few.killed() ? "over " : "up to ") + resource.format(few.need()) + ", and the other "
                + few.rest().size() + " at most " + resource.format(few.restNeed())
                + "; if the tasks are the same, submit twice: --array=" + ArrayRequest.ranges(few.indices()) + " "
                + option(past, resource, large)
                + ", and " + (sameTasks ? "--array=" + others : "the others with") + " " + option(past, resource, rest);
        List<String> steps = List.of("the few get " + resource.format(large) + ", and the others twice their "
                + resource.format(few.restNeed()));
        return List.of(Finding.of(
                        rule,
                        Severity.WARNING,
                        FindingTopic.ARRAY,
                        message,
                        (resource == Resource.MEMORY ? 0.7 : 0.4) * (1 - rest / plan.whole()))
                .basedOn(new Finding.Basis(few.indices().size() + few.rest().size(), 0, 0, () -> steps)));
    }

    private static SlurmOption option(HistoryRuleInputs past, Resource resource, double amount) {
        EffectiveRequest effective = past.effective();
        return (amount == resource.asked(effective)
                        ? resource.changeToExactly(effective, amount)
                        : resource.changeToAtLeast(effective, amount))
                .option();
    }
}

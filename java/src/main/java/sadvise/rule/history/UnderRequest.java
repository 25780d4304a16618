package sadvise.rule.history;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.choice.Raise;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.rule.Finding;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** The rules mem-oom, mem-near-limit and time-timeout: a similar run was killed at this limit or above, or came close. */
record UnderRequest(String name, Resource resource, Predicate<Raise> reports) implements Rule<HistoryRuleInputs> {
    private static final double NEAR_LIMIT_COST = 0.7;
    private static final int LONGEST_OPTION = 200;

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        Raise raise = past.sizing().raise(resource);
        if (raise == null || !reports.test(raise)) {
            return List.of();
        }
        // The message about a bad cut, which has no runs, names the request itself.
        String asked = raise.afterKill() && raise.runs().isEmpty()
                ? ""
                : HistoryMessages.asked(past.jobOnCluster(), resource) + "; ";
        return List.of(Finding.of(
                        name,
                        Severity.WARNING,
                        HistoryMessages.topic(resource),
                        asked + raise.evidence() + onlyKilledTasks(past, raise),
                        raise.afterKill() ? 1 : NEAR_LIMIT_COST)
                .suggesting(Stream.ofNullable(raise.change()).toList())
                .basedOn(HistoryMessages.basis(
                        raise.runs(), run -> EvidenceText.use(run, resource), raise.reasoning())));
    }

    /** In the message, as the suggestion may be set on this submission or written into the script, which run every task. */
    private String onlyKilledTasks(HistoryRuleInputs past, Raise raise) {
        ArrayRequest array = past.jobOnCluster().request().array();
        Change more = raise.change();
        if (array == null
                || more == null
                || !raise.afterKill()
                || past.jobOnCluster().submission().readsArrayBounds()) {
            return "";
        }
        List<Integer> killed = past.similar().killedTasks(resource);
        if (killed.isEmpty() || killed.size() >= array.tasks() || killed.get(killed.size() - 1) > array.highest()) {
            return "";
        }
        String only = array.only(killed).option().toString();
        return only.length() > LONGEST_OPTION
                ? ""
                : "; to run only the killed " + (killed.size() == 1 ? "task" : "tasks") + " again, submit with " + only
                        + " " + more.option() + "; to run all " + array.tasks() + ", raise it for each";
    }
}

package sadvise.rule.history;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.EvidenceText;
import sadvise.estimate.choice.Raise;
import sadvise.rule.Finding;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** The rules mem-oom, mem-near-limit and time-timeout: a similar run was killed at this limit or above, or came close. */
record UnderRequest(String name, Resource resource, Predicate<Raise> reports) implements Rule<HistoryRuleInputs> {
    private static final double NEAR_LIMIT_COST = 0.7;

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
                        asked + raise.evidence(),
                        raise.afterKill() ? 1 : NEAR_LIMIT_COST)
                .suggesting(Stream.ofNullable(raise.change()).toList())
                .basedOn(HistoryMessages.basis(
                        raise.runs(), run -> EvidenceText.use(run, resource), raise.reasoning())));
    }
}

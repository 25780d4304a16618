package sadvise.analysis.check;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.context.CommandSession;
import sadvise.engine.LimitFindings;
import sadvise.engine.RuleInputs;
import sadvise.estimate.UserHistory;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.policy.LimitInputs;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.query.AuditQueries;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;

/** Says what the site's limits would do to a job, without submitting it or recording anything. */
final class SiteLimits {
    private final CommandSession session;
    private final UserHistory history;
    private @Nullable UserLimitRecord standing;

    SiteLimits(CommandSession session, UserHistory history) {
        this.session = session;
        this.history = history;
    }

    List<Finding> on(JobOnCluster job, RuleInputs papers, String reason) {
        Policy policy = session.site().policy();
        if (policy.limits().isEmpty() || !session.hasService()) {
            return List.of();
        }
        LimitInputs facts = session.site()
                .limitFacts(job, history, bySite -> session.advisor().advise(bySite, history, Set.of(), papers));
        return LimitFindings.of(policy.evaluate(
                facts,
                new Policy.UserContext(
                        Digest.of(history.familyOf(job.submission())), reason, true, true, this::standing)));
    }

    private UserLimitRecord standing() {
        try {
            standing = standing != null ? standing : session.ask(new AuditQueries.OwnLimitRecord());
        } catch (InputException e) {
            session.terminal().note("your overrides are not taken into account: " + e.getMessage());
            standing = UserLimitRecord.EMPTY;
        }
        return standing;
    }
}

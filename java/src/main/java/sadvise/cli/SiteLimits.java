package sadvise.cli;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.advice.LimitFindings;
import sadvise.advice.Papers;
import sadvise.estimate.Experience;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.policy.Facts;
import sadvise.policy.Policy;
import sadvise.policy.Standing;
import sadvise.query.LedgerQuestions;
import sadvise.rule.Finding;
import sadvise.rule.Situation;

/** Says what the site's limits would do to a job, without submitting it or recording anything. */
final class SiteLimits {
    private final Session session;
    private final Experience experience;
    private @Nullable Standing standing;

    SiteLimits(Session session, Experience experience) {
        this.session = session;
        this.experience = experience;
    }

    List<Finding> on(Situation job, Papers papers, String reason) {
        Policy policy = session.site().policy();
        if (policy.limits().isEmpty() || !session.hasService()) {
            return List.of();
        }
        Facts facts = session.site()
                .limitFacts(job, experience, bySite -> session.advisor().advise(bySite, experience, Set.of(), papers));
        return LimitFindings.of(policy.judge(
                facts,
                new Policy.Plea(Digest.of(experience.familyOf(job.submission())), reason, true, true, this::standing)));
    }

    private Standing standing() {
        try {
            standing = standing != null ? standing : session.ask(new LedgerQuestions.OwnStanding());
        } catch (InputException e) {
            session.terminal().note("your overrides are not taken into account: " + e.getMessage());
            standing = Standing.CLEAN;
        }
        return standing;
    }
}

package sadvise.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.estimate.UserHistory;
import sadvise.estimate.waits.WaitFigures;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.profile.Profile;
import sadvise.rule.script.ScriptSettings;
import sadvise.settings.SettingLayers;

/**
 * All that a decision depends on besides the job.
 *
 * @param profiles colleagues' records of what their jobs needed
 * @param policy empty where limits are not enforced
 * @param standing the user's warnings and overrides; null when they could not be read
 * @param guards those that the site's service promises this user just now
 */
public record Context(
        Cluster cluster,
        UserHistory history,
        Coverage coverage,
        SettingLayers settings,
        ScriptSettings scripts,
        List<Profile> profiles,
        Policy policy,
        @Nullable UserLimitRecord standing,
        Guards guards,
        WaitFigures waits) {

    /** How much of the user's past the history holds. */
    public enum Coverage {
        COMPLETE,
        /** Accounting could not be read, so a job with no similar runs need not be a first run. */
        PARTIAL,
        /** The host could not load the history in time. Limits that cap or ask for a reason then only warn. */
        NONE
    }
}

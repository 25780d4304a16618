package sadvise.engine;

import java.util.List;
import sadvise.job.Change;
import sadvise.job.SlurmOption;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * What is to happen to one submission. Making one reads records but changes none.
 *
 * @param family the kind of job
 * @param taken the findings whose suggestions are applied, or offered under {@code ask}
 * @param caps what the site's limits change
 */
public record Decision(
        Setting.Mode mode,
        Preferences preferences,
        String family,
        Advice advice,
        List<Finding> taken,
        List<Ruling> rulings,
        List<Change> caps) {
    public boolean stops() {
        return rulings.stream().anyMatch(ruling -> ruling.result().stops());
    }

    public boolean asks() {
        return mode == Setting.Mode.ASK && !taken.isEmpty() && caps.isEmpty() && !stops();
    }

    /** The user's own changes that are made without asking. */
    public List<Change> applied() {
        return mode == Setting.Mode.APPLY && !stops() ? Advice.changesOf(taken) : List.of();
    }

    /** The options for the shim to set, now or on a yes. */
    public List<SlurmOption> options() {
        if (stops()) {
            return List.of();
        }
        JobOnCluster job = advice.jobOnCluster();
        return ApplicableChanges.withCaps(
                ApplicableChanges.options(asks() ? Advice.changesOf(taken) : applied(), job.effective(), preferences),
                caps,
                job.request());
    }
}

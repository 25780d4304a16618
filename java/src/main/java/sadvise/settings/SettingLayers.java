package sadvise.settings;

import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.job.Submission;

/**
 * The settings from config files, from the weakest to the strongest.
 *
 * @param valid whether the user's file has no mistakes; one that has never changes a job
 */
public record SettingLayers(List<SettingValue> site, List<SettingValue> user, List<JobSection> jobs, boolean valid) {
    /** The settings of a user who has chosen none. */
    public Preferences ofSite() {
        return new Preferences(site);
    }

    /** The settings where no job is in hand. */
    public Preferences ofUser() {
        return ofSite().then(user);
    }

    /** All that holds for one job: over the user's, the {@code [[job]]} tables that match it, and then its own. */
    public Preferences forJob(Submission job, Cluster cluster, JobSettings own) {
        Preferences preferences = ofUser();
        for (JobSection section : jobs) {
            preferences = section.matches(job, cluster) ? preferences.then(section.choices()) : preferences;
        }
        return preferences.then(own.choices());
    }
}

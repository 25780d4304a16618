package sadvise.cli;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import sadvise.advice.Advice;
import sadvise.advice.Advisor;
import sadvise.cluster.Cluster;
import sadvise.config.Preferences;
import sadvise.config.Setting;
import sadvise.estimate.Experience;
import sadvise.job.Submission;
import sadvise.rule.Situation;

/**
 * Advice on requests rebuilt from accounting, under the settings in force for each.
 *
 * @param borrowed as {@link Sources#borrowsCluster}
 */
record Counsel(Advisor advisor, Cluster cluster, boolean borrowed, Function<Submission, Preferences> preferences) {
    private static final String UNFIT = "request-unfit";

    static Counsel of(
            Session session, Sources sources, Cluster cluster, Function<Submission, Preferences> preferences) {
        return new Counsel(session.advisor(), cluster, sources.borrowsCluster(), preferences);
    }

    /** The rules to mute in a replay. A job that ran fitted the cluster of its day, whatever today's allows. */
    static Set<String> mutedForThePast(Set<String> muted) {
        Set<String> all = new HashSet<>(muted);
        all.add(UNFIT);
        return all;
    }

    /** The advice that the request would get today. */
    Advice now(Submission submission, Experience known) {
        return advise(submission, known, cluster, borrowed);
    }

    /** The advice that it would have got. */
    Advice then(Submission submission, Experience known) {
        return advise(submission, known, clusterThen(), true);
    }

    Cluster clusterThen() {
        return borrowed ? Cluster.UNKNOWN : cluster;
    }

    private Advice advise(Submission submission, Experience known, Cluster on, boolean takenToFit) {
        Preferences settings = preferences.apply(submission);
        Set<String> muted = settings.get(Setting.MUTE);
        return advisor.advise(
                Situation.of(submission, on, settings.tuning()), known, takenToFit ? mutedForThePast(muted) : muted);
    }
}

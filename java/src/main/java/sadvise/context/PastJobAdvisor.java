package sadvise.context;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import sadvise.cli.option.SourceOptions;
import sadvise.cluster.Cluster;
import sadvise.engine.Advice;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.job.Submission;
import sadvise.rule.JobOnCluster;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * Advice on requests rebuilt from accounting, under the settings in force for each.
 *
 * @param borrowed as {@link SourceOptions#borrowsCluster}
 */
public record PastJobAdvisor(
        RuleRunner advisor, Cluster cluster, boolean borrowed, Function<Submission, Preferences> preferences) {
    private static final String UNFIT = "request-unfit";

    public static PastJobAdvisor of(
            CommandSession session,
            SourceOptions sources,
            Cluster cluster,
            Function<Submission, Preferences> preferences) {
        return new PastJobAdvisor(session.advisor(), cluster, sources.borrowsCluster(), preferences);
    }

    /** The rules to mute in a replay. A job that ran fitted the cluster of its day, whatever today's allows. */
    public static Set<String> mutedForThePast(Set<String> muted) {
        Set<String> all = new HashSet<>(muted);
        all.add(UNFIT);
        return all;
    }

    /** The advice that the request would get today. */
    public Advice now(Submission submission, UserHistory known) {
        return advise(submission, known, cluster, borrowed);
    }

    /** The advice that it would have got. */
    public Advice then(Submission submission, UserHistory known) {
        return advise(submission, known, clusterThen(), true);
    }

    public Cluster clusterThen() {
        return borrowed ? Cluster.UNKNOWN : cluster;
    }

    private Advice advise(Submission submission, UserHistory known, Cluster on, boolean takenToFit) {
        Preferences settings = preferences.apply(submission);
        Set<String> muted = settings.get(Setting.MUTE);
        return advisor.advise(
                JobOnCluster.of(submission, on, settings.ruleSettings()),
                known,
                takenToFit ? mutedForThePast(muted) : muted);
    }
}

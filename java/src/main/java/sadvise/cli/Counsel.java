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

/** Advice on requests rebuilt from accounting, under the settings in force for each. */
record Counsel(Advisor advisor, Cluster cluster, Function<Submission, Preferences> preferences) {
    /** The advice that the request would get today. */
    Advice now(Submission submission, Experience known) {
        return advise(submission, known, Set.of());
    }

    /** The advice that it would have got. It ran, so it fitted the cluster of its day, whatever today's allows. */
    Advice then(Submission submission, Experience known) {
        return advise(submission, known, Set.of("request-unfit"));
    }

    private Advice advise(Submission submission, Experience known, Set<String> leftOut) {
        Preferences settings = preferences.apply(submission);
        Set<String> muted = new HashSet<>(settings.get(Setting.MUTE));
        muted.addAll(leftOut);
        return advisor.advise(Situation.of(submission, cluster, settings.tuning()), known, muted);
    }
}

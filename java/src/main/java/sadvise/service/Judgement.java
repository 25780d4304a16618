package sadvise.service;

import java.util.List;
import sadvise.advice.Advice;
import sadvise.config.Preferences;
import sadvise.config.Setting;
import sadvise.job.Change;
import sadvise.job.Option;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.Situation;

/**
 * What is to happen to one submission. Making one reads records but changes none.
 *
 * @param family the kind of job
 * @param taken the findings whose suggestions are applied, or offered under {@code ask}
 * @param caps what the site's limits change
 */
record Judgement(
        Setting.Mode mode,
        Preferences preferences,
        String family,
        Advice advice,
        List<Finding> taken,
        List<Ruling> rulings,
        List<Change> caps) {
    boolean stops() {
        return rulings.stream().anyMatch(ruling -> ruling.result().stops());
    }

    boolean asks() {
        return mode == Setting.Mode.ASK && !taken.isEmpty() && caps.isEmpty() && !stops();
    }

    /** The user's own changes that are made without asking. */
    List<Change> applied() {
        return mode == Setting.Mode.APPLY && !stops() ? Advice.changesOf(taken) : List.of();
    }

    /** The options for the shim to set, now or on a yes. */
    List<Option> options() {
        if (stops()) {
            return List.of();
        }
        Situation job = advice.situation();
        return Changes.withCaps(
                Changes.options(asks() ? Advice.changesOf(taken) : applied(), job.demand(), preferences),
                caps,
                job.request());
    }
}

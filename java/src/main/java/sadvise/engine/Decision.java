package sadvise.engine;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.history.ResourceAmounts;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.SlurmOption;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.RuleNames;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * What is to happen to one job.
 *
 * @param family a key that all submissions of this job share
 * @param toApply the findings whose suggestions are applied, or offered under {@code ask}
 * @param caps what the site's limits change
 * @param faults a line for each rule that failed
 */
public record Decision(
        Setting.Mode mode,
        Preferences preferences,
        String family,
        Advice advice,
        List<Finding> toApply,
        List<Ruling> rulings,
        List<Change> caps,
        List<String> faults) {

    /** The advice, after what the site's limits would do unless that is muted. */
    public List<Finding> findings() {
        return rulings.isEmpty() || preferences.get(Setting.MUTE).contains(RuleNames.SITE_LIMIT)
                ? advice.findings()
                : Stream.concat(LimitFindings.of(rulings).stream(), advice.findings().stream())
                        .toList();
    }

    /** The figures that are changed without asking, by the user's mode or a cap. */
    public ResourceAmounts appliedSize() {
        return advice.effectOf(Stream.concat(applied().stream(), caps.stream()).toList());
    }

    /** The figures that a yes would change; null unless the user is asked. */
    public @Nullable ResourceAmounts offeredSize() {
        return asks() ? advice.effectOf(Advice.changesOf(toApply)) : null;
    }

    /** False for a job that {@code --clusters} sends elsewhere, which this cluster's accounting will never show. */
    public boolean mayRunHere() {
        return advice.jobOnCluster().cluster().mayRun(advice.jobOnCluster().request());
    }

    public boolean stops() {
        return rulings.stream().anyMatch(ruling -> ruling.result().stops());
    }

    public boolean asks() {
        return mode == Setting.Mode.ASK && !toApply.isEmpty() && caps.isEmpty() && !stops();
    }

    /** The user's own changes that are made without asking. */
    public List<Change> applied() {
        return mode == Setting.Mode.APPLY && !stops() ? Advice.changesOf(toApply) : List.of();
    }

    /** The options for the shim to set, now or on a yes: the {@link #requestOptions}, and the planned time if it is under the limit. */
    public List<SlurmOption> options() {
        Duration plannedTime = advice.plannedTime();
        if (plannedTime == null || stops()) {
            return requestOptions();
        }
        Duration limit =
                Objects.requireNonNullElse(offeredSize(), appliedSize()).time();
        return limit != null && limit.compareTo(plannedTime) <= 0
                ? requestOptions()
                : Stream.concat(
                                requestOptions().stream(),
                                Stream.of(new SlurmOption("time-min", Durations.format(plannedTime))))
                        .toList();
    }

    /** The options that change the request, of which the user is told. */
    public List<SlurmOption> requestOptions() {
        if (stops()) {
            return List.of();
        }
        return ApplicableChanges.options(
                asks() ? Advice.changesOf(toApply) : applied(),
                caps,
                advice.jobOnCluster().request());
    }
}

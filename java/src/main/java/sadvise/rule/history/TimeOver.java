package sadvise.rule.history;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.Estimate;
import sadvise.job.Change;
import sadvise.job.Durations;
import sadvise.job.Request;
import sadvise.job.Rounding;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.Rule;
import sadvise.rule.Severity;

/** Similar runs ended far inside the time limit. */
final class TimeOver implements Rule<HistoryRuleInputs> {
    /** With room for fewer CPUs added, a cut to more than this share of the limit is none. */
    private static final double LARGEST_SHARE = 0.9;

    /** A default limit on a job shorter than this is nobody's mistake. */
    private static final double BRIEF_SECONDS = 60;

    /** Unused time is handed back when the job ends, so it costs less than unused memory or CPUs. */
    private static final double COST = 0.6;

    @Override
    public String name() {
        return "time-over";
    }

    @Override
    public List<Finding> check(HistoryRuleInputs past) {
        RaiseReason raise = past.timeRaise();
        Estimate cut = raise != null
                ? null
                : past.similar()
                        .cut(
                                Resource.TIME,
                                past.ruleSettings().caution(),
                                past.ruleSettings().thresholds().timeOver());
        double toHave =
                raise != null ? raise.amount() : cut != null ? cut.amount() : Resource.TIME.asked(past.effective());
        List<Finding> split = ArraySplit.of(name(), past, Resource.TIME, toHave);
        return cut == null
                ? split
                : Stream.concat(whole(past, cut).stream(), split.stream()).toList();
    }

    private List<Finding> whole(HistoryRuleInputs past, Estimate cut) {
        Request request = past.jobOnCluster().request();
        if (request.time() == null && cut.largest() < BRIEF_SECONDS) {
            return List.of();
        }
        CpuPlan plan = past.cpuPlan();
        double slowdown = plan == null ? 1 : plan.slowdown();
        Duration limit = Rounding.up(Resource.time(cut.amount() * slowdown));
        Duration least = request.timeMin() == null ? null : request.timeMin().length();
        double asked = Resource.TIME.asked(past.effective());
        if (limit.toSeconds() > LARGEST_SHARE * asked || (least != null && limit.compareTo(least) < 0)) {
            return List.of();
        }
        String longest = Resource.TIME.format(cut.largest());
        String runs = HistoryMessages.lastRuns(cut.runs());
        String evidence = cut.scaled()
                ? "; at this size of input, " + runs + " point to "
                : "; " + runs + (cut.runs() == 1 ? " took " : " took up to ");
        Supplier<List<String>> steps = slowdown == 1
                ? cut.steps()
                : () -> Stream.concat(
                                cut.steps().get().stream(),
                                Stream.of("with room for running on fewer CPUs, that is " + Durations.format(limit)))
                        .toList();
        return List.of(Finding.of(
                        name(),
                        Severity.WARNING,
                        FindingTopic.TIME,
                        HistoryMessages.asked(past.jobOnCluster(), Resource.TIME) + evidence + longest,
                        COST * (1 - cut.largest() / asked),
                        new Change.OfTime(limit))
                .basedOn(new Finding.Basis(
                        cut.runs(), cut.record().held(), cut.record().tried(), steps)));
    }
}

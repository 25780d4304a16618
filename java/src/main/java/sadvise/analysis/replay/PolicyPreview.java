package sadvise.analysis.replay;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import sadvise.cluster.Cluster;
import sadvise.engine.LimitInputsLoader;
import sadvise.engine.RuleRunner;
import sadvise.estimate.UserHistory;
import sadvise.history.Run;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.LimitInputs;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;

/** What a site's limits would have done to past submissions, each judged on what was known at the time. */
public final class PolicyPreview {
    /** What one limit would have done to one user's submissions. */
    public record Row(String limit, String user, int warned, int capped, int needReason, int refused) {
        Row plus(Row other) {
            return new Row(
                    limit,
                    user,
                    warned + other.warned,
                    capped + other.capped,
                    needReason + other.needReason,
                    refused + other.refused);
        }

        public int total() {
            return warned + capped + needReason + refused;
        }
    }

    private record Key(String limit, String user) {}

    private final Policy policy;
    private final Cluster cluster;
    private final RuleSettings ruleSettings;
    private final RuleRunner advisor;
    private final Map<Key, Row> rows = new LinkedHashMap<>();
    private final Deque<UserLimitRecord.Warning> warnings = new ArrayDeque<>();
    private User user = User.named("");
    private int submissions;

    /** The limits' dates are set aside: a limit is previewed before it starts, on jobs from before then. */
    public PolicyPreview(Policy policy, Cluster cluster, RuleSettings ruleSettings, RuleRunner advisor) {
        this.policy = policy.undated();
        this.cluster = cluster;
        this.ruleSettings = ruleSettings;
        this.advisor = advisor;
    }

    /** Judges a log. It assumes that every warning was shown, and that nobody gave a reason or changed their request. */
    public void run(Collection<Run> log, Function<String, User> identify) {
        LogTimeline.walk(log, cluster.accounting(), moment -> {
            Submission past = moment.submission();
            if (submissions++ == 0 || !user.name().equals(past.user().name())) {
                user = identify.apply(past.user().name());
                warnings.clear();
            }
            judge(
                    new Submission(
                            user,
                            past.at(),
                            past.request(),
                            past.signature(),
                            past.workDir(),
                            null,
                            past.bodyDigest(),
                            past.inputs()),
                    moment.known());
        });
    }

    public int submissions() {
        return submissions;
    }

    /** A row for each limit and user that it would have touched, the most touched first. */
    public List<Row> rows() {
        return rows.values().stream()
                .sorted(Comparator.comparingInt(row -> -row.total()))
                .toList();
    }

    private void judge(Submission submission, UserHistory known) {
        JobOnCluster job = JobOnCluster.of(submission, cluster, ruleSettings);
        LimitInputs facts = LimitInputsLoader.of(
                policy, job, known, () -> advisor.advise(job, known, Set.of()).findings());
        warnings.removeIf(warning -> warning.at().isBefore(submission.at().minus(policy.longestEscalationWindow())));
        List<Ruling> rulings = policy.evaluate(
                facts,
                new Policy.UserContext(
                        "", "", true, true, () -> new UserLimitRecord(List.copyOf(warnings), List.of())));
        boolean stopped = rulings.stream().anyMatch(ruling -> ruling.result().stops());
        for (Ruling ruling : rulings.stream()
                .filter(each -> each.result().stops() == stopped)
                .toList()) {
            Ruling.Result result = ruling.result();
            String limit = ruling.limit().name();
            rows.merge(
                    new Key(limit, user.name()),
                    new Row(
                            limit,
                            user.name(),
                            is(result, Ruling.Result.WARNED),
                            is(result, Ruling.Result.CAPPED),
                            is(result, Ruling.Result.NEEDS_REASON),
                            is(result, Ruling.Result.REFUSED)),
                    Row::plus);
            if (result == Ruling.Result.WARNED && ruling.limit().escalation() != null) {
                warnings.add(new UserLimitRecord.Warning(limit, submission.at()));
            }
        }
    }

    private static int is(Ruling.Result result, Ruling.Result wanted) {
        return result == wanted ? 1 : 0;
    }
}

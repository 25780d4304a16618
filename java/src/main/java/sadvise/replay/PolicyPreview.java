package sadvise.replay;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import sadvise.advice.Advisor;
import sadvise.advice.LimitFacts;
import sadvise.cluster.Cluster;
import sadvise.estimate.Experience;
import sadvise.history.Run;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.Facts;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.policy.Standing;
import sadvise.rule.Situation;
import sadvise.rule.Tuning;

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
    private final Tuning tuning;
    private final Advisor advisor;
    private final Map<Key, Row> rows = new LinkedHashMap<>();
    private final Deque<Standing.Warning> warnings = new ArrayDeque<>();
    private User user = User.named("");
    private int submissions;

    /** The limits' dates are set aside: a limit is previewed before it starts, on jobs from before then. */
    public PolicyPreview(Policy policy, Cluster cluster, Tuning tuning, Advisor advisor) {
        this.policy = policy.undated();
        this.cluster = cluster;
        this.tuning = tuning;
        this.advisor = advisor;
    }

    /** Judges a log. It assumes that every warning was shown, and that nobody gave a reason or changed their request. */
    public void run(Collection<Run> log, Function<String, User> identify) {
        Timeline.walk(log, cluster.accounting(), moment -> {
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

    private void judge(Submission submission, Experience known) {
        Situation job = Situation.of(submission, cluster, tuning);
        Facts facts = LimitFacts.of(
                policy, job, known, () -> advisor.advise(job, known, Set.of()).findings());
        warnings.removeIf(warning -> warning.at().isBefore(submission.at().minus(policy.memory())));
        List<Ruling> rulings = policy.judge(
                facts, new Policy.Plea("", "", true, true, () -> new Standing(List.copyOf(warnings), List.of())));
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
                warnings.add(new Standing.Warning(limit, submission.at()));
            }
        }
    }

    private static int is(Ruling.Result result, Ruling.Result wanted) {
        return result == wanted ? 1 : 0;
    }
}

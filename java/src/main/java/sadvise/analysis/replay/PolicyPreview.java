package sadvise.analysis.replay;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import sadvise.analysis.check.SiteConfigChecker;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.context.ContextLoader;
import sadvise.context.DataSources;
import sadvise.context.JobLog;
import sadvise.engine.Context;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.Ruling;
import sadvise.policy.UserLimitRecord;
import sadvise.scheduler.slurm.Associations;
import sadvise.settings.JobSettings;
import sadvise.system.NameService;
import sadvise.system.terminal.Terminal;

/** What a site's limits would have done to past submissions, each decided on what was known at the time. */
public final class PolicyPreview {
    /** What one limit would have done to one user's submissions. */
    public record Row(String user, List<Ruling.Result> results) {
        public int count(Ruling.Result result) {
            return Collections.frequency(results, result);
        }
    }

    private final ContextLoader loader;
    private final Map<String, Map<String, List<Ruling.Result>>> byLimitAndUser = new HashMap<>();
    private final List<UserLimitRecord.Warning> warnings = new ArrayList<>();
    private final Set<String> users = new HashSet<>();
    private User user = User.named("");
    private int submissions;

    /** The limits' dates are set aside: a limit is previewed before it starts, on jobs from before then. */
    private PolicyPreview(SiteConfig site, Cluster cluster, Consumer<String> notes) {
        loader = ContextLoader.withLimits(
                site,
                cluster,
                site.policy().undated(),
                () -> new UserLimitRecord(List.copyOf(warnings), List.of()),
                notes);
    }

    /** Assumes that every warning was shown, and that nobody gave a reason or changed their request. */
    public static PolicyPreview of(SiteConfig site, DataSources sources, Instant from) throws InputException {
        Terminal terminal = sources.terminal();
        Cluster cluster = sources.clusterIfAny(terminal::note);
        JobLog log = sources.readLog(from, terminal.clock().instant());
        log.notes().forEach(terminal::note);
        boolean byGroup =
                !SiteConfigChecker.namesIn(site.policy(), JobSelector::groups).isEmpty();
        PolicyPreview preview = new PolicyPreview(site, cluster, terminal::note);
        LogTimeline.walk(log.runs(), cluster.accounting(), past -> preview.add(past, byGroup));
        return preview;
    }

    public int users() {
        return users.size();
    }

    public int submissions() {
        return submissions;
    }

    /** A row for each user whom a limit would have affected, the most affected first. */
    public List<Row> rows(Limit limit) {
        return byLimitAndUser.getOrDefault(limit.name(), Map.of()).entrySet().stream()
                .map(entry -> new Row(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingInt(row -> -row.results().size()))
                .toList();
    }

    private static User withGroups(String name) {
        try {
            return Associations.NONE.toUser(name, NameService.user(name).groups());
        } catch (InputException unknownHere) {
            return User.named(name);
        }
    }

    private void add(LogTimeline.PastSubmission past, boolean byGroup) {
        String name = past.submission().user().name();
        if (users.add(name)) {
            user = byGroup ? withGroups(name) : User.named(name);
            warnings.clear();
        }
        submissions++;
        Submission submission = SubmissionRebuilder.of(user, past.submission().at(), past.runs());
        warnings.removeIf(warning ->
                warning.at().isBefore(submission.at().minus(loader.policy().longestEscalationWindow())));
        List<Ruling> rulings = loader.decide(
                        Job.recorded(submission, JobSettings.NONE),
                        past.known(),
                        Context.Coverage.COMPLETE,
                        Purpose.LIMITS_ONLY)
                .rulings();
        boolean stopped = rulings.stream().anyMatch(ruling -> ruling.result().stops());
        for (Ruling ruling : rulings.stream()
                .filter(each -> each.result().stops() == stopped)
                .toList()) {
            Ruling.Result result = ruling.result();
            String limit = ruling.limit().name();
            byLimitAndUser
                    .computeIfAbsent(limit, key -> new TreeMap<>())
                    .computeIfAbsent(name, key -> new ArrayList<>())
                    .add(result);
            if (result == Ruling.Result.WARNED && ruling.limit().escalation() != null) {
                warnings.add(new UserLimitRecord.Warning(limit, submission.at()));
            }
        }
    }
}

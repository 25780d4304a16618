package sadvise.metrics;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.AdviceUptake;
import sadvise.analysis.history.RunFilter;
import sadvise.cluster.Cluster;
import sadvise.estimate.UserHistory;
import sadvise.history.ResourceAmounts;
import sadvise.job.InputException;
import sadvise.policy.Limit;
import sadvise.policy.Policy;
import sadvise.query.QueryJson;
import sadvise.query.SiteFigures;
import sadvise.store.AuditTotals;
import sadvise.store.KeyValueTable;
import sadvise.store.Lease;
import sadvise.store.RunTable;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;

/** The figures of the whole site. One login node works out the week's each hour, and all report them. */
public record SiteMetrics(HostServices services) {
    /** How often a node asks whether the hour is up. */
    public static final Duration INTERVAL = Duration.ofMinutes(1);

    private static final Duration REFRESH = Duration.ofHours(1);
    private static final Duration STATUS_WAIT = Duration.ofSeconds(1);
    private static final String WEEK = "site week";

    /** Null if the store does not give them at once. */
    public @Nullable SiteFigures figures(Policy policy) {
        List<String> limits = policy.limits().stream().map(Limit::name).toList();
        return Deadline.after(STATUS_WAIT)
                .await(services.store()
                        .read(sql -> new SiteFigures(
                                limits,
                                AuditTotals.all().run(sql),
                                new KeyValueTable(services.source())
                                        .get(WEEK)
                                        .run(sql)
                                        .flatMap(SiteMetrics::parse)
                                        .orElse(null))))
                .orElse(null);
    }

    /** Waits for accounting to be up to date, so that a first import or an outage is not shown as a quiet week. */
    public void refreshIfDue(Cluster cluster) throws InputException {
        Instant now = services.clock().instant();
        RunTable runs = new RunTable(services.source());
        if (services.read(runs.readThrough(""))
                        .filter(now.minus(REFRESH)::isBefore)
                        .isEmpty()
                || !services.read(new Lease(WEEK + " lease").acquire(now, REFRESH))) {
            return;
        }
        RunFilter week = new RunFilter(now.minus(UserWeek.LENGTH), null, List.of(), Set.of(), Set.of(), Set.of(), "");
        Map<String, ResourceHours> byPartition = new TreeMap<>();
        AdviceUptake uptake = AdviceUptake.NONE;
        long killed = 0;
        for (Optional<String> user = services.read(runs.userAfter(""));
                user.isPresent();
                user = services.read(runs.userAfter(user.get()))) {
            UserWeek own = UserWeek.read(services, cluster, user.get(), now);
            own.byPartition().forEach((partition, hours) -> byPartition.merge(partition, hours, ResourceHours::plus));
            if (own.records().stream().anyMatch(record -> !record.advised().equals(ResourceAmounts.NONE))) {
                UserHistory history = own.toHistory(cluster);
                uptake = uptake.plus(AdviceUptake.of(own.records(), history, week));
                killed += history.badCuts().size();
            }
        }
        SiteFigures.Week figures = new SiteFigures.Week(
                now, rows(byPartition), uptake.applied(), uptake.followed(), uptake.ignored(), uptake.open(), killed);
        services.store().write(new KeyValueTable(services.source()).put(WEEK, now, QueryJson.toLine(figures)));
    }

    private static List<SiteFigures.PartitionHours> rows(Map<String, ResourceHours> byPartition) {
        List<SiteFigures.PartitionHours> rows = new ArrayList<>();
        byPartition.forEach((partition, hours) -> new TreeMap<>(
                        Map.of("cpu", hours.cpu(), "memory_gib", hours.memoryGib(), "gpu", hours.gpu()))
                .forEach((resource, amount) -> {
                    if (amount.held() > 0) {
                        rows.add(new SiteFigures.PartitionHours(partition, resource, amount.held(), amount.unused()));
                    }
                }));
        return rows;
    }

    private static Optional<SiteFigures.Week> parse(KeyValueTable.Value saved) {
        try {
            return Optional.of(QueryJson.fromLine(saved.body(), SiteFigures.Week.class));
        } catch (JsonProcessingException ofAnotherVersion) {
            return Optional.empty();
        }
    }
}

package sadvise.render.export;

import static sadvise.render.export.Table.Column.number;
import static sadvise.render.export.Table.Column.text;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.FamilySummaries;
import sadvise.analysis.history.HistoryReport;
import sadvise.analysis.history.MemoryTierUsage;
import sadvise.analysis.history.Rescue;
import sadvise.analysis.history.UsageGroup;
import sadvise.analysis.history.UsageTotals;
import sadvise.analysis.history.UserSummary;
import sadvise.analysis.replay.ReplayTotals;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.CutRestoration;
import sadvise.render.export.Table.Column;
import sadvise.render.json.JsonObject;

/** The tables of a report. The page, CSV and JSON all show these figures. */
public final class ReportTables {
    /** The tables, as {@code --table} names them. */
    public enum Name {
        TOTAL,
        ACCOUNTS,
        USERS,
        MEMBERS,
        PARTITIONS,
        JOBS,
        PERIODS,
        TIERS,
        ADVICE,
        KILLS,
        RESCUES,
        REPLAY;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private record Kill(String user, BadCut cut) {
        @Nullable
        Double only(Resource resource, double amount) {
            return cut.resource() == resource ? amount : null;
        }
    }

    private record Replayed(String user, Resource resource, ReplayTotals totals) {}

    private static final Column<UsageGroup> ACCOUNT =
            text("account", group -> group.key().account());
    private static final Column<UsageGroup> USER =
            text("user", group -> group.key().user());
    private static final Column<UsageGroup> PARTITION =
            text("partition", group -> group.key().partition());

    private final HistoryReport report;
    private final List<UsageGroup> groups;
    private final UsageTotals whole;

    public ReportTables(HistoryReport report) {
        this.report = report;
        this.groups = UsageGroup.of(report.families());
        this.whole = FamilySummaries.total(report.families());
    }

    public Table<?> get(Name name) {
        return switch (name) {
            case TOTAL -> grouped(key -> new UsageGroup.Key("", "", ""), List.of());
            case ACCOUNTS -> grouped(key -> new UsageGroup.Key(key.account(), "", ""), List.of(ACCOUNT));
            case USERS -> grouped(key -> new UsageGroup.Key("", key.user(), ""), List.of(USER));
            case MEMBERS -> grouped(key -> new UsageGroup.Key(key.account(), key.user(), ""), List.of(ACCOUNT, USER));
            case PARTITIONS -> grouped(key -> new UsageGroup.Key("", "", key.partition()), List.of(PARTITION));
            case JOBS -> HistoryExport.of(report.families());
            case PERIODS -> periods();
            case TIERS -> tiers();
            case ADVICE -> advice();
            case KILLS -> kills();
            case RESCUES -> rescues();
            case REPLAY -> replay();
        };
    }

    /** Every table under its name. */
    public JsonObject all(Function<Table<?>, Object> form) {
        JsonObject json = new JsonObject();
        Stream.of(Name.values()).forEach(name -> json.put(name.label(), form.apply(get(name))));
        return json;
    }

    private Table<UsageGroup> grouped(UnaryOperator<UsageGroup.Key> key, List<Column<UsageGroup>> names) {
        List<Column<UsageGroup>> columns = new ArrayList<>(names);
        usage().forEach(column -> columns.add(column.of(UsageGroup::usage)));
        columns.add(number("gain_mem_gib_hours", 3, group -> group.gain().memoryGibHours()));
        columns.add(number("gain_cpu_hours", 3, group -> group.gain().cpuHours()));
        columns.add(number("gain_time_cpu_hours", 3, group -> group.gain().timeCpuHours()));
        return new Table<>(UsageGroup.by(groups, key, whole), columns);
    }

    private Table<Map.Entry<LocalDate, UsageTotals>> periods() {
        List<Column<Map.Entry<LocalDate, UsageTotals>>> columns = new ArrayList<>();
        columns.add(text("start", period -> period.getKey().toString()));
        usage().forEach(column -> columns.add(column.of(Map.Entry::getValue)));
        return new Table<>(List.copyOf(report.periods().use().entrySet()), columns);
    }

    private List<Column<UsageTotals>> usage() {
        return List.of(
                number("runs", 0, UsageTotals::runs),
                number("oom_kills", 0, UsageTotals::memoryKills),
                number("timeouts", 0, UsageTotals::timeouts),
                number("waste_share", 4, usage -> usage.shareOf(whole)),
                number("cpu_hours", 3, UsageTotals::cpuHours),
                number("gpu_hours", 3, UsageTotals::gpuHours),
                number("measured_cpu_hours", 3, usage -> usage.cpu().asked()),
                number("cpu_efficiency", 4, usage -> usage.cpu().efficiency()),
                number("mem_gib_hours", 3, usage -> usage.memory().asked()),
                number("mem_efficiency", 4, usage -> usage.memory().efficiency()),
                number("time_limit_cpu_hours", 3, usage -> usage.time().asked()),
                number("time_efficiency", 4, usage -> usage.time().efficiency()));
    }

    private Table<MemoryTierUsage.Tier> tiers() {
        return new Table<>(
                report.tiers().tiers(),
                List.of(
                        number(
                                "mem_mb",
                                0,
                                tier -> tier.size() == null
                                        ? null
                                        : (Long) tier.size().mib()),
                        number("nodes", 0, tier -> report.tiers().fromNodes() ? tier.nodes() : null),
                        number("jobs_by_request", 0, MemoryTierUsage.Tier::asked),
                        number("jobs_by_peak", 0, MemoryTierUsage.Tier::needed)));
    }

    private Table<UserSummary> advice() {
        List<UserSummary> advised = report.users().stream()
                .filter(user ->
                        user.uptake().given() > 0 || !user.uptake().kills().isEmpty())
                .sorted(Comparator.comparingLong(user -> -user.uptake().given()))
                .toList();
        return new Table<>(
                advised,
                List.of(
                        text("user", UserSummary::user),
                        number("given", 0, user -> user.uptake().given()),
                        number("applied", 0, user -> user.uptake().applied()),
                        number("followed", 0, user -> user.uptake().followed()),
                        number("not_followed", 0, user -> user.uptake().ignored()),
                        number("too_soon", 0, user -> user.uptake().open()),
                        number("saved_mem_gib_hours", 3, user -> user.saved().memoryGibHours()),
                        number("saved_cpu_hours", 3, user -> user.saved().cpuHours()),
                        number("saved_time_cpu_hours", 3, user -> user.saved().timeCpuHours()),
                        number("kills", 0, user -> user.uptake().kills().size()),
                        number("lost_cpu_hours", 3, user -> user.saved().lostCpuHours())));
    }

    private Table<Kill> kills() {
        List<Kill> kills = report.users().stream()
                .flatMap(user -> user.uptake().kills().stream().map(cut -> new Kill(user.user(), cut)))
                .sorted(Comparator.comparing((Kill kill) -> kill.cut.ended()).reversed())
                .toList();
        return new Table<>(
                kills,
                List.of(
                        text("user", Kill::user),
                        text("job_id", kill -> kill.cut.jobId()),
                        text("ended", kill -> report.day(kill.cut.ended())),
                        text("resource", kill -> kill.cut.resource().name().toLowerCase(Locale.ROOT)),
                        text("cut", kill -> kill.cut.applied() ? "applied" : "advised"),
                        number("asked_mb", 0, kill -> kill.only(Resource.MEMORY, kill.cut.original())),
                        number("cut_to_mb", 0, kill -> kill.only(Resource.MEMORY, kill.cut.cutTo())),
                        number("asked_s", 0, kill -> kill.only(Resource.TIME, kill.cut.original())),
                        number("cut_to_s", 0, kill -> kill.only(Resource.TIME, kill.cut.cutTo()))));
    }

    private Table<Rescue> rescues() {
        return new Table<>(
                report.rescues(),
                List.of(
                        text("user", rescue -> rescue.run().user()),
                        text("account", rescue -> rescue.run().account()),
                        text("job_id", rescue -> rescue.run().id()),
                        text("name", rescue -> rescue.run().name()),
                        text("rescued", rescue -> report.day(rescue.action().at())),
                        text("resource", rescue -> rescue.action().isForTime() ? "time" : "memory"),
                        text(
                                "option",
                                rescue -> rescue.action()
                                        .kind()
                                        .change(rescue.action().cut())
                                        .option()
                                        .name()),
                        number("cut_to_mb", 0, rescue -> rescue.only(Resource.MEMORY, CutRestoration::cut)),
                        number("restored_mb", 0, rescue -> rescue.only(Resource.MEMORY, CutRestoration::restored)),
                        number("cut_to_s", 0, rescue -> rescue.only(Resource.TIME, CutRestoration::cut)),
                        number("restored_s", 0, rescue -> rescue.only(Resource.TIME, CutRestoration::restored)),
                        number(
                                "cpu_hours",
                                3,
                                rescue -> UsageTotals.of(rescue.run()).cpuHours())));
    }

    private Table<Replayed> replay() {
        List<Replayed> rows = report.users().stream()
                .flatMap(user -> Resource.ALL.stream()
                        .map(resource -> new Replayed(
                                user.user(), resource, user.replayed().total(resource))))
                .filter(row -> row.totals.jobs() > 0)
                .toList();
        return new Table<>(
                rows,
                List.of(
                        text("user", Replayed::user),
                        text("resource", row -> row.resource.name().toLowerCase(Locale.ROOT)),
                        number("jobs", 0, row -> row.totals.jobs()),
                        number("cut", 0, row -> row.totals.cut()),
                        number("killed", 0, row -> row.totals.killed()),
                        number("unused_before", 3, row -> row.totals.wasteBefore()),
                        number("unused_after", 3, row -> row.totals.wasteAfter()),
                        number("died", 0, row -> row.totals.died()),
                        number("warned", 0, row -> row.totals.warned())));
    }
}

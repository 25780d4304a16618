package sadvise.mail;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sadvise.analysis.history.AdviceUptake;
import sadvise.cluster.Cluster;
import sadvise.config.MailConfig;
import sadvise.estimate.UserHistory;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.metrics.ResourceHours;
import sadvise.metrics.UserWeek;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.notify.MessageRenderer;
import sadvise.notify.StepAdvice;
import sadvise.query.MailContent;
import sadvise.query.MailQueries;
import sadvise.rule.Finding;
import sadvise.script.workflow.WorkflowStep;
import sadvise.store.MailTables;
import sadvise.store.MailTables.Kind;
import sadvise.store.MailTables.Queued;
import sadvise.store.MailTables.UnreadEntry;
import sadvise.sync.HostServices;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.TerminalStyle;

/** Chooses what goes into a mail, and in which order. */
public record MailComposer(HostServices services, Supplier<Cluster> clusters, MessageRenderer renderer) {
    static final int MOST_URGENT = 20;
    static final int MOST_IN_DIGEST = 10;
    static final int MOST_READ = 2_000;

    private static final TerminalStyle BODY = new TerminalStyle(76, false);
    private static final TerminalStyle UNWRAPPED = new TerminalStyle(10_000, false);

    /** A user's digest, which is sent only past the threshold. */
    record WeeklyDigest(MailContent content, boolean pastThreshold) {}

    /** A notice, with the runs of its job where those are known. */
    private record Candidate(Instant at, List<MessagePart> parts, ResourceHours hours) {}

    public MailQueries.Preview preview(String user, MailConfig.Weekly config) throws InputException {
        List<Queued> notices = services.read(MailTables.unreadOf(user, Instant.EPOCH, MOST_READ)).stream()
                .flatMap(entry -> MailCollector.urgentIn(entry, Instant.EPOCH).stream())
                .toList();
        List<MailContent> mails = new ArrayList<>();
        if (!notices.isEmpty()) {
            mails.add(urgent(user, notices));
        }
        Optional<WeeklyDigest> digest = digest(user, services.clock().instant().minus(UserWeek.LENGTH), config);
        digest.ifPresent(found -> mails.add(found.content));
        return new MailQueries.Preview(
                mails, digest.filter(found -> !found.pastThreshold).isPresent());
    }

    static boolean warnsOfCancellation(List<MessagePart> parts) {
        return parts.stream().anyMatch(part -> part instanceof MessagePart.IdleJob idle && idle.warning() > 0);
    }

    /** Warnings of a cancellation come first, and then the rarest kinds of notice, so that a flood hides neither. */
    MailContent urgent(String user, List<Queued> newestFirst) {
        List<Candidate> all = newestFirst.stream()
                .map(notice -> new Candidate(notice.at(), MessageJson.read(notice.message()), ResourceHours.NONE))
                .toList();
        List<Candidate> ordered = all.stream()
                .collect(Collectors.groupingBy(
                        each -> each.parts.get(0).getClass(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(List::size))
                .flatMap(List::stream)
                .sorted(Comparator.comparing(each -> !warnsOfCancellation(each.parts)))
                .toList();
        return content(Kind.URGENT, user, ordered, MOST_URGENT, "");
    }

    MailContent test(String user) {
        MessagePart note =
                new MessagePart.Note("this is a test that an admin asked for", "Nothing is wrong with your jobs.");
        Candidate only = new Candidate(services.clock().instant(), List.of(note), ResourceHours.NONE);
        return content(Kind.URGENT, user, List.of(only), 1, "");
    }

    /** The newest unread advice on each job or workflow, by what its runs left unused. Empty if there is none. */
    Optional<WeeklyDigest> digest(String user, Instant from, MailConfig.Weekly config) throws InputException {
        List<UnreadEntry> entries = services.read(MailTables.unreadOf(user, from, MOST_READ)).stream()
                .filter(entry -> routineParts(entry).stream().anyMatch(MailComposer::isAdvice))
                .toList();
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        Cluster cluster = clusters.get();
        UserWeek week = UserWeek.read(services, cluster, user, services.clock().instant());
        UserHistory history = week.toHistory(cluster);
        Map<String, ResourceHours> byFamily = new HashMap<>();
        week.runs().forEach(run -> byFamily.merge(history.familyOf(run), ResourceHours.of(run), ResourceHours::plus));
        Map<WorkflowStep, ResourceHours> byStep = new HashMap<>();
        week.runs()
                .forEach(run -> Optional.ofNullable(WorkflowStep.of(run.name(), run.signature()))
                        .ifPresent(step -> byStep.merge(step, ResourceHours.of(run), ResourceHours::plus)));
        Set<String> tickets = entries.stream().map(UnreadEntry::ticket).collect(Collectors.toSet());
        Map<String, String> families = new HashMap<>();
        week.records().stream()
                .filter(record -> tickets.contains(record.ticket()))
                .forEach(record -> families.put(record.ticket(), AdviceUptake.familyOf(record, history)));

        Map<String, Candidate> newest = new LinkedHashMap<>();
        for (UnreadEntry entry : entries) {
            List<MessagePart> parts = routineParts(entry);
            if (parts.get(0) instanceof MessagePart.Workflow workflow) {
                newest.computeIfAbsent(
                        workflow.engine() + " " + workflow.directory(),
                        first -> new Candidate(entry.at(), parts, hoursOf(workflow, byStep)));
            } else {
                String family = families.getOrDefault(entry.ticket(), entry.subject());
                newest.putIfAbsent(
                        family, new Candidate(entry.at(), parts, byFamily.getOrDefault(family, ResourceHours.NONE)));
            }
        }
        List<Candidate> costliestFirst = newest.values().stream()
                .sorted(Comparator.comparingDouble((Candidate each) -> cost(each.hours, config))
                        .thenComparingDouble(MailComposer::highestFindingCost)
                        .reversed())
                .toList();
        ResourceHours total = week.total();
        return Optional.of(new WeeklyDigest(
                content(Kind.DIGEST, user, costliestFirst, MOST_IN_DIGEST, unused(total)),
                total.cpu().unused() >= config.minCpuHours()
                        || total.memoryGib().unused() >= config.minMemoryGibHours()
                        || total.gpu().unused() >= config.minGpuHours()));
    }

    /** A workflow's one entry stands for all the steps that it advises on. */
    private static ResourceHours hoursOf(MessagePart.Workflow workflow, Map<WorkflowStep, ResourceHours> byStep) {
        Set<String> names = workflow.steps().stream().map(StepAdvice::name).collect(Collectors.toSet());
        return byStep.entrySet().stream()
                .filter(step -> step.getKey().engine() == workflow.engine()
                        && names.contains(step.getKey().name()))
                .filter(step -> !workflow.engine().isSnakemake()
                        || step.getKey().scope().isEmpty()
                        || step.getKey().isRuleIn(workflow.directory()))
                .map(Map.Entry::getValue)
                .reduce(ResourceHours.NONE, ResourceHours::plus);
    }

    private MailContent content(Kind kind, String user, List<Candidate> all, int most, String unused) {
        String cluster = clusters.get().name();
        return new MailContent(
                kind,
                Escapes.text(user),
                cluster.isEmpty() ? "the cluster" : Escapes.text(cluster),
                text(all.get(0), UNWRAPPED).lines().findFirst().orElse("").replaceFirst("^sadvise: ", ""),
                all.stream()
                        .limit(most)
                        .map(each -> new MailContent.Item(
                                LocalTimes.local(each.at, services.clock()), text(each, BODY), unused(each.hours)))
                        .toList(),
                all.size() > most ? String.valueOf(all.size() - most) : "",
                unused);
    }

    private String text(Candidate notice, TerminalStyle style) {
        return renderer.render(notice.parts, style).stripTrailing();
    }

    private static List<MessagePart> routineParts(UnreadEntry entry) {
        return MessageJson.read(entry.message()).stream()
                .filter(part -> !part.isUrgent())
                .toList();
    }

    private static boolean isAdvice(MessagePart part) {
        return !(part instanceof MessagePart.Note || part instanceof MessagePart.Changes);
    }

    /** The site's thresholds say what an hour of each resource is worth. */
    private static double cost(ResourceHours hours, MailConfig.Weekly config) {
        return hours.cpu().unused() / Math.max(1, config.minCpuHours())
                + hours.memoryGib().unused() / Math.max(1, config.minMemoryGibHours())
                + hours.gpu().unused() / Math.max(1, config.minGpuHours());
    }

    private static double highestFindingCost(Candidate notice) {
        return notice.parts.stream()
                .filter(MessagePart.Findings.class::isInstance)
                .flatMap(part -> ((MessagePart.Findings) part).findings().stream())
                .mapToDouble(Finding::cost)
                .max()
                .orElse(0);
    }

    private static String unused(ResourceHours hours) {
        List<String> amounts = new ArrayList<>();
        addAmount(amounts, hours.gpu(), "GPU-hour");
        addAmount(amounts, hours.cpu(), "CPU-hour");
        addAmount(amounts, hours.memoryGib(), "GiB-hour");
        return amounts.isEmpty() ? "" : String.join(", ", amounts) + " in " + Plural.of(hours.runs(), "run");
    }

    private static void addAmount(List<String> amounts, ResourceHours.Amount amount, String unit) {
        long whole = Math.round(amount.unused());
        if (whole > 0) {
            amounts.add(String.format(Locale.ROOT, "%,d %s%s", whole, unit, whole == 1 ? "" : "s"));
        }
    }
}

package sadvise.analysis.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import sadvise.engine.Advice;
import sadvise.estimate.UserHistory;
import sadvise.estimate.similar.JobFamily;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.job.Submission;
import sadvise.rule.Finding;

/** Sorts one user's runs into the families of jobs that the estimator compares. */
public final class FamilySummaries {
    /** Accounting does not keep an array's indices or throttle, and nothing here is a first run. */
    private static final Set<String> INAPPLICABLE_RULES = Set.of("array-throttle", "first-run-large");

    static final Comparator<Run> AS_SUBMITTED = Comparator.comparing(
                    (Run run) -> Objects.requireNonNullElse(RunFilter.dateOf(run), Instant.EPOCH))
            .thenComparingInt(run -> run.rawId().length())
            .thenComparing(Run::rawId);

    private FamilySummaries() {}

    /**
     * The families of some runs, the most wasteful first.
     *
     * @param history all of the user's history, so that picking fewer runs does not change the evidence
     */
    public static List<FamilySummary> of(
            List<Run> runs,
            UserHistory history,
            Function<List<Run>, LatestRequest> rebuild,
            Function<Submission, Advice> advisor) {
        Map<String, List<Run>> byFamily = new LinkedHashMap<>();
        List<Run> ordered = new ArrayList<>(runs);
        ordered.sort(AS_SUBMITTED);
        for (Run run : ordered) {
            byFamily.computeIfAbsent(history.familyOf(run), key -> new ArrayList<>())
                    .add(run);
        }
        Set<String> knownKeys = history.families().stream().map(JobFamily::key).collect(Collectors.toSet());
        Set<String> names = new HashSet<>();
        List<FamilySummary> families = new ArrayList<>();
        byFamily.forEach((key, members) -> {
            LatestRequest latest =
                    rebuild.apply(members).withSignature(history.signatureOf(members.get(members.size() - 1)));
            boolean comparable = knownKeys.contains(key);
            Advice advice = comparable ? advisor.apply(latest.submission()) : null;
            List<Finding> findings = advice != null
                    ? advice.findings().stream()
                            .filter(finding -> !INAPPLICABLE_RULES.contains(finding.rule()))
                            .toList()
                    : List.of();
            families.add(new FamilySummary(
                    unique(history.familyName(latest.submission()), names),
                    members,
                    UsageTotals.of(members),
                    latest,
                    comparable,
                    findings,
                    advice == null ? ResourceAmounts.NONE : advice.effectOf(Advice.changesOf(findings))));
        });
        return ranked(families);
    }

    /** The most wasteful first. */
    public static List<FamilySummary> ranked(List<FamilySummary> families) {
        UsageTotals whole = total(families);
        record Ranked(FamilySummary family, double share) {}
        return families.stream()
                .map(family -> new Ranked(family, family.usage().shareOf(whole)))
                .sorted(Comparator.comparingDouble((Ranked each) -> -each.share())
                        .thenComparing(each -> each.family().name()))
                .map(Ranked::family)
                .toList();
    }

    public static UsageTotals total(List<FamilySummary> families) {
        return families.stream().map(FamilySummary::usage).reduce(UsageTotals.NONE, UsageTotals::plus);
    }

    private static String unique(String label, Set<String> taken) {
        String name = label;
        for (int number = 2; !taken.add(name); number++) {
            name = label + " (" + number + ")";
        }
        return name;
    }
}

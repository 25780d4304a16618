package sadvise.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.rule.Finding;
import sadvise.rule.Severity;

/** Ranks findings, and leaves one value for each option that several of them would change. */
final class FindingReconciler {
    private static final Comparator<Finding> COSTLIEST_FIRST = Comparator.comparing(
                    (Finding finding) -> finding.severity() == Severity.NOTE)
            .thenComparingDouble(finding -> -finding.cost());

    private FindingReconciler() {}

    static List<Finding> reconcile(List<Finding> found, EffectiveRequest effective) {
        if (found.size() < 2) {
            return found;
        }
        List<Finding> findings = found.stream().sorted(COSTLIEST_FIRST).toList();
        for (String resource : findings.stream()
                .flatMap(finding -> finding.suggest().stream())
                .map(FindingReconciler::resource)
                .distinct()
                .toList()) {
            findings = settle(resource, findings, effective);
        }
        return findings;
    }

    private static List<Finding> settle(String resource, List<Finding> findings, EffectiveRequest effective) {
        List<Finding> rivals = findings.stream()
                .filter(finding -> changeOf(resource, finding).isPresent())
                .toList();
        if (rivals.size() < 2) {
            return findings;
        }
        Change chosen = choose(resource, rivals, effective);
        List<Finding> settled = new ArrayList<>();
        for (Finding finding : findings) {
            Change own = changeOf(resource, finding).orElse(chosen);
            boolean onlyAboutThis = finding.suggest().size() == 1;
            if (own.equals(chosen)) {
                settled.add(finding);
            } else if (!onlyAboutThis || serves(chosen, own, finding, effective)) {
                settled.add(finding.suggesting(finding.suggest().stream()
                        .map(change -> change.equals(own) ? chosen : change)
                        .toList()));
            } else if (finding.severity() == Severity.ERROR) {
                settled.add(finding.suggesting(List.of()));
            }
        }
        return settled;
    }

    /**
     * History knows what the job needs, so its value wins, and of two such the safer. Among the cluster's ceilings the
     * lowest satisfies them all. A ceiling that the job cannot start above beats both.
     */
    private static Change choose(String resource, List<Finding> rivals, EffectiveRequest effective) {
        Comparator<Change> bySize = Comparator.comparingLong(effective::comparableSize);
        Optional<Change> needed =
                changes(resource, rivals, finding -> finding.basis() != null).max(bySize);
        Optional<Change> hard = changes(
                        resource, rivals, finding -> finding.severity() == Severity.ERROR && finding.basis() == null)
                .min(bySize);
        if (needed.isEmpty()) {
            return changes(resource, rivals, finding -> true).min(bySize).orElseThrow();
        }
        return hard.isPresent() && bySize.compare(hard.get(), needed.get()) < 0 ? hard.get() : needed.get();
    }

    /** Whether the chosen value also answers a finding that offered another. */
    private static boolean serves(Change chosen, Change own, Finding finding, EffectiveRequest effective) {
        if (own instanceof Change.Other) {
            return false;
        }
        return finding.basis() == null
                ? effective.comparableSize(chosen) <= effective.comparableSize(own)
                : isRaise(own, effective) == isRaise(chosen, effective);
    }

    private static boolean isRaise(Change change, EffectiveRequest effective) {
        Memory memory = effective.memoryPerNode();
        Duration time = effective.time();
        return change instanceof Change.OfMemory
                ? memory != null && effective.comparableSize(change) >= memory.mib()
                : change instanceof Change.OfTime
                        && time != null
                        && effective.comparableSize(change) >= time.toMinutes();
    }

    private static Stream<Change> changes(String resource, List<Finding> findings, Predicate<Finding> wanted) {
        return findings.stream().filter(wanted).flatMap(finding -> changeOf(resource, finding).stream());
    }

    private static Optional<Change> changeOf(String resource, Finding finding) {
        return finding.suggest().stream()
                .filter(change -> resource(change).equals(resource))
                .findFirst();
    }

    /** The three memory options are one resource: sbatch refuses two of them together. */
    static String resource(Change change) {
        return change instanceof Change.OfMemory ? "mem" : change.option().name();
    }
}

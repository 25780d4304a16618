package sadvise.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sadvise.history.ResourceAmounts;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.policy.LimitCondition.Violation;
import sadvise.policy.LimitFixes;
import sadvise.policy.LimitInputs;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.Policy;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.FindingTopic;
import sadvise.rule.JobOnCluster;
import sadvise.rule.profile.ProfileRule;

/** Makes what is suggested for one request, by advice or by a limit, something that all of the limits accept. */
final class LimitReconciler {
    /** Each round lowers an option, and a request has few. */
    private static final int MOST_ROUNDS = 8;

    /** To avoid a mere warning, a cut is made deeper only while it leaves this many times the need. */
    private static final int HEADROOM = 2;

    private final JobOnCluster job;
    private final Function<JobOnCluster, LimitInputs> loader;
    private final Function<LimitInputs, List<Ruling>> judge;
    private final Predicate<List<Change>> suitsSteps;
    private final LimitInputs inputs;
    private final List<Ruling> rulings;
    private final Set<String> alreadyExceeded;
    private final Map<List<Change>, List<Excess>> tried = new HashMap<>();

    /** One violation that no override or reason lifts. */
    private record Excess(Ruling ruling, Violation violation) {
        String key() {
            MeasuredAmount asked = violation.asked();
            return ruling.limit().name() + " "
                    + (asked == null ? violation.topic().label() : asked.measure());
        }

        boolean binds() {
            return ruling.binds();
        }

        String limit() {
            return "the site's limit \"" + ruling.limit().name() + "\"";
        }
    }

    LimitReconciler(
            JobOnCluster job,
            Function<JobOnCluster, LimitInputs> loader,
            Function<LimitInputs, List<Ruling>> judge,
            Predicate<List<Change>> suitsSteps) {
        this.suitsSteps = suitsSteps;
        this.job = job;
        this.loader = loader;
        this.judge = judge;
        this.inputs = loader.apply(job);
        this.rulings = judge.apply(inputs);
        this.alreadyExceeded = excesses(List.of()).stream().map(Excess::key).collect(Collectors.toSet());
    }

    /** The rulings on the request, with fixes that satisfy every limit together. */
    List<Ruling> rulings() {
        if (rulings.isEmpty()) {
            return rulings;
        }
        List<Change> shown = solve(stops(rulings) ? Excess::binds : excess -> true);
        boolean breaksAnother =
                excesses(shown).stream().anyMatch(excess -> excess.binds() && !alreadyExceeded.contains(excess.key()));
        boolean capped = !stops(rulings) && rulings.stream().anyMatch(LimitReconciler::isCapped);
        List<Change> caps = capped ? solve(excess -> isCapped(excess.ruling)) : List.of();
        boolean capsHold = !capped
                || (caps.stream().allMatch(Change::isSettable)
                        && inputs.needAbove(caps).isEmpty()
                        && suitsSteps.test(caps)
                        && caps.stream().noneMatch(this::isWithinSignalLead)
                        && excesses(caps).stream()
                                .noneMatch(excess -> excess.binds() && !excess.ruling.isUnenforced()));
        return (capped && capsHold ? withWarningsAfter(caps) : rulings)
                .stream()
                        .map(ruling -> {
                            if (capped && capsHold && isCapped(ruling)) {
                                return withFixes(ruling, caps);
                            }
                            Ruling agreed = withFixes(ruling, breaksAnother ? List.of() : shown);
                            return capped && isCapped(ruling)
                                    ? new Ruling(
                                            ruling.limit(),
                                            agreed.violations(),
                                            Ruling.Result.NEEDS_REASON,
                                            Policy.CANNOT_CAP)
                                    : agreed;
                        })
                        .toList();
    }

    /** Such a job would get its signal as it starts. */
    private boolean isWithinSignalLead(Change change) {
        return change instanceof Change.OfTime of
                && of.limit().compareTo(job.request().signalLead()) <= 0;
    }

    /** A warning is of the job that goes in, which a cap may bring within a limit or take past one. */
    private List<Ruling> withWarningsAfter(List<Change> caps) {
        Predicate<Ruling> warns = ruling -> ruling.result() == Ruling.Result.WARNED;
        return Stream.concat(
                        rulings.stream().filter(warns.negate()),
                        excesses(caps).stream()
                                .map(Excess::ruling)
                                .filter(warns)
                                .distinct())
                .toList();
    }

    /** Each suggestion is kept, lowered to what the limits allow, or withdrawn. They hold alone and together. */
    List<Finding> advice(List<Finding> findings) {
        List<Change> all = Advice.changesOf(findings);
        List<Change> agreed = List.of();
        List<Finding> fitted = new ArrayList<>();
        for (Finding finding : findings) {
            Finding own = finding.suggest().isEmpty() ? finding : fit(finding, merged(all, agreed));
            List<Change> together = merged(agreed, own.suggest());
            if (!agreed.isEmpty() && !own.suggest().isEmpty()) {
                Optional<Excess> excess = causedBy(
                                together,
                                Stream.concat(
                                                fitted.stream()
                                                        .filter(each ->
                                                                !each.suggest().isEmpty()),
                                                Stream.of(own))
                                        .toList())
                        .filter(Excess::binds)
                        .findFirst();
                if (excess.isPresent()) {
                    own = withdrawn(finding, excess.get());
                } else if (!together.containsAll(agreed)) {
                    own = finding.suggesting(List.of());
                }
            }
            agreed = merged(agreed, own.suggest());
            fitted.add(own);
        }
        return fitted;
    }

    /** Each finding as it was found, or as it was fitted where it would take the job over a limit. */
    List<Finding> unlessExceeding(List<Finding> found, List<Finding> fitted) {
        return IntStream.range(0, found.size())
                .mapToObj(i -> wouldExceed(found.get(i).suggest()) ? fitted.get(i) : found.get(i))
                .toList();
    }

    /** Those of some findings that can be followed together without taking the job over a limit. */
    List<Finding> notExceeding(List<Finding> findings) {
        List<Finding> kept = new ArrayList<>();
        for (Finding finding : findings) {
            List<Change> before = Advice.changesOf(kept);
            List<Change> together = merged(before, finding.suggest());
            if (together.containsAll(before) && !wouldExceed(together)) {
                kept.add(finding);
            }
        }
        return kept;
    }

    /** Whether some changes would take the job over a limit that it now satisfies. */
    private boolean wouldExceed(List<Change> changes) {
        return excesses(changes).stream().anyMatch(excess -> !alreadyExceeded.contains(excess.key()));
    }

    /** @param advised all of the advice, from which a finding takes what must change along with its own options */
    private Finding fit(Finding finding, List<Change> advised) {
        List<Change> changes = merged(finding.suggest(), sameOptions(advised, finding.suggest()));
        Set<String> tolerated = new HashSet<>();
        String note = "";
        for (int round = 0; ; round++) {
            Excess excess = causedBy(changes, List.of(finding))
                    .filter(each -> each.binds() || !tolerated.contains(each.key()))
                    .findFirst()
                    .orElse(null);
            if (excess == null) {
                return finding.suggesting(changes).withMessage(finding.message() + note);
            }
            List<Change> fixes = excess.violation.fixes();
            List<Change> companions = sameOptions(advised, fixes);
            if (round < MOST_ROUNDS && sameOptions(changes, fixes).isEmpty() && !companions.isEmpty()) {
                changes = merged(changes, companions);
            } else if (round < MOST_ROUNDS && mayLower(finding, changes, excess)) {
                changes = merged(changes, fixes);
                note = "; " + excess.limit() + " allows no more";
            } else if (excess.binds()) {
                return withdrawn(finding, excess);
            } else {
                tolerated.add(excess.key());
            }
        }
    }

    /** A value is lowered only where the job's own history shows that it will still do. */
    private boolean mayLower(Finding finding, List<Change> changes, Excess excess) {
        List<Change> fixes = excess.violation.fixes();
        List<Change> replaced = sameOptions(changes, fixes);
        if (fixes.size() != 1 || replaced.isEmpty() || finding.rule().equals(ProfileRule.NAME)) {
            return false;
        }
        Change fix = fixes.get(0);
        long lowered = job.effective().comparableSize(fix);
        long suggested = job.effective().comparableSize(replaced.get(0));
        if (fix.option().name().equals("array")) {
            return true;
        }
        long now = sizeOf(fix, ResourceAmounts.of(job.effective()));
        if (now > 0 && suggested > now) {
            // Part of a raise is better than none where the need is only known to be more.
            return excess.binds()
                    && lowered > now
                    && !(fix instanceof Change.OfCount)
                    && finding.basis() != null
                    && inputs.needAbove(merged(changes, fixes)).isEmpty();
        }
        long need = sizeOf(fix, inputs.floor());
        return need > 0
                && (excess.binds() || lowered >= HEADROOM * need)
                && inputs.needAbove(merged(changes, fixes)).isEmpty();
    }

    /** The figure of a size that a change sets, in the unit of its option; 0 when unknown. */
    private long sizeOf(Change change, ResourceAmounts size) {
        Memory memory = size.memoryPerNode();
        Duration time = size.time();
        Integer cpus = size.cpus();
        if (change instanceof Change.OfMemory) {
            return memory == null ? 0 : memory.mib();
        }
        if (change instanceof Change.OfTime) {
            return time == null ? 0 : (time.toSeconds() + 59) / 60;
        }
        int tasks = job.effective().tasks();
        return cpus != null && change.option().name().equals("cpus-per-task") ? (cpus + tasks - 1) / tasks : 0;
    }

    private static Finding withdrawn(Finding finding, Excess excess) {
        String options = Change.options(finding.suggest());
        return finding.suggesting(List.of())
                .withHasEdit(false)
                .withMessage(finding.message() + "; " + excess.limit() + " does not allow " + options);
    }

    /** What findings answer for: the violations that their changes add, or leave on the resources that they are about. */
    private Stream<Excess> causedBy(List<Change> changes, List<Finding> findings) {
        return excesses(changes).stream()
                .filter(excess -> !alreadyExceeded.contains(excess.key())
                        || !sameOptions(Advice.changesOf(findings), excess.violation.fixes())
                                .isEmpty()
                        || (excess.violation.asked() != null
                                && findings.stream().anyMatch(finding -> finding.topic() == excess.violation.topic())));
    }

    /** Follows fixes until none is left to follow. */
    private List<Change> solve(Predicate<Excess> wanted) {
        List<Change> changes = List.of();
        for (int round = 0; round < MOST_ROUNDS; round++) {
            List<Change> sofar = changes;
            Optional<Excess> next = excesses(changes).stream()
                    .filter(excess -> wanted.test(excess) && !sofar.containsAll(excess.violation.fixes()))
                    .findFirst();
            if (next.isEmpty()) {
                break;
            }
            changes = merged(changes, next.get().violation.fixes());
        }
        return changes;
    }

    private List<Excess> excesses(List<Change> changes) {
        return tried.computeIfAbsent(changes, this::evaluate);
    }

    /** Memory comes last, as fewer CPUs or GPUs may take enough of it with them. */
    private List<Excess> evaluate(List<Change> changes) {
        List<Ruling> found = changes.isEmpty()
                ? rulings
                : judge.apply(loader.apply(JobOnCluster.of(
                        job.submission().withRequest(LimitFixes.apply(job.request(), changes)),
                        job.cluster(),
                        job.ruleSettings())));
        return found.stream()
                .filter(ruling -> !ruling.result().isLifted())
                .flatMap(ruling -> ruling.violations().stream().map(violation -> new Excess(ruling, violation)))
                .sorted(Comparator.comparing(excess -> excess.violation.topic() == FindingTopic.MEMORY))
                .toList();
    }

    private Ruling withFixes(Ruling ruling, List<Change> solution) {
        List<Change> claimed = sameOptions(
                solution,
                excesses(List.of()).stream()
                        .flatMap(excess -> excess.violation.fixes().stream())
                        .toList());
        List<Violation> violations = ruling.violations().stream()
                .map(violation -> {
                    if (violation.fixes().isEmpty() || ruling.result().isLifted()) {
                        return violation;
                    }
                    // Another count can satisfy a bound on memory, and can need a change that nothing else asked for.
                    List<Change> own = sameOptions(solution, violation.fixes());
                    boolean isCount =
                            violation.topic() != FindingTopic.MEMORY && violation.topic() != FindingTopic.TIME;
                    return violation.withFixes(solution.stream()
                            .filter(change -> own.contains(change)
                                    || (isCount && !claimed.contains(change))
                                    || (own.isEmpty()
                                            && !(change instanceof Change.OfMemory || change instanceof Change.OfTime)))
                            .toList());
                })
                .toList();
        return new Ruling(ruling.limit(), violations, ruling.result(), ruling.note());
    }

    private static boolean stops(List<Ruling> rulings) {
        return rulings.stream().anyMatch(ruling -> ruling.result().stops());
    }

    private static boolean isCapped(Ruling ruling) {
        return ruling.result() == Ruling.Result.CAPPED;
    }

    /** Those of some changes that set an option which others set too. */
    private static List<Change> sameOptions(List<Change> changes, List<Change> others) {
        return changes.stream()
                .filter(change -> others.stream()
                        .anyMatch(
                                other -> FindingReconciler.resource(other).equals(FindingReconciler.resource(change))))
                .toList();
    }

    /** One value for each option: the later one. */
    private static List<Change> merged(List<Change> earlier, List<Change> later) {
        Map<String, Change> byOption = new LinkedHashMap<>();
        Stream.concat(earlier.stream(), later.stream())
                .forEach(change -> byOption.put(FindingReconciler.resource(change), change));
        return List.copyOf(byOption.values());
    }
}

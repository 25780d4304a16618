package sadvise.estimate.waits;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Goes through past waits a day at a time. Each day's figures come from the jobs that had started by then, and are
 * scored on that day's jobs. A claim that has held too seldom in the last window is withheld, here as in advice.
 */
public final class WaitBacktest {
    /** The share of cases that a claim must have held in. */
    public static final double LEAST_SHARE = 0.7;

    /** Fewer cases than this say too little to withhold a claim. */
    private static final int LEAST_CASES = 20;

    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final long WINDOW = WaitFigures.WINDOW.toSeconds();

    /** Two jobs are compared only if they entered the queue this close together. */
    private static final long SAME_QUEUE = Duration.ofHours(6).toSeconds();

    private final long end;
    private final Map<SizeClass, NavigableMap<Long, List<PastWait>>> byEligible = new HashMap<>();

    /** By the first day on which the outcome was known. */
    private final NavigableMap<Long, Map<WaitClaim, ClaimScore>> outcomes = new TreeMap<>();

    private final Map<WaitClaim, ClaimScore> shown = new EnumMap<>(WaitClaim.class);
    private final Map<WaitClaim, ClaimScore> all = new EnumMap<>(WaitClaim.class);
    private Set<WaitClaim> withheld = Set.of();

    /** A size class on one day. The median is for the backtest alone. */
    private record Known(ClassWaits figures, double median) {}

    private WaitBacktest(List<PastWait> waits, long end) {
        this.end = end;
        for (PastWait wait : waits) {
            if (wait.started() <= end) {
                byEligible
                        .computeIfAbsent(wait.size(), size -> new TreeMap<>())
                        .computeIfAbsent(wait.eligible(), time -> new ArrayList<>(1))
                        .add(wait);
            }
        }
    }

    /** Scores the jobs that became eligible in a period. Its days are counted back from its end. */
    public static WaitBacktest run(List<PastWait> waits, Instant from, Instant to) {
        WaitBacktest test = new WaitBacktest(waits, to.getEpochSecond());
        waits.stream()
                .filter(wait -> wait.eligible() >= from.getEpochSecond() && wait.eligible() < test.end)
                .mapToLong(wait -> test.dayOf(wait.eligible()))
                .distinct()
                .sorted()
                .forEach(test::scoreDay);
        return test;
    }

    /** The score of a claim where it would have been shown. */
    public ClaimScore shown(WaitClaim claim) {
        return shown.getOrDefault(claim, ClaimScore.NONE);
    }

    /** Its score had it never been withheld. */
    public ClaimScore all(WaitClaim claim) {
        return all.getOrDefault(claim, ClaimScore.NONE);
    }

    /** The figures at the end of the period. */
    public WaitFigures latest() {
        return new WaitFigures(knownAt(end).stream().map(Known::figures).toList(), withheldAt(end));
    }

    private long dayOf(long time) {
        return end + Math.floorDiv(time - end, DAY) * DAY;
    }

    private List<Known> knownAt(long time) {
        List<Known> known = new ArrayList<>();
        for (SizeClass size : byEligible.keySet()) {
            WaitDistribution waits = new WaitDistribution(between(size, time - WINDOW, time)
                    .filter(wait -> wait.started() <= time)
                    .toList());
            if (waits.isEnough()) {
                known.add(new Known(waits.figures(size), waits.quantile(0.5)));
            }
        }
        return known;
    }

    private Set<WaitClaim> withheldAt(long time) {
        Map<WaitClaim, ClaimScore> recent = new EnumMap<>(WaitClaim.class);
        outcomes.subMap(time - WINDOW, false, time, true)
                .values()
                .forEach(day -> day.forEach((claim, score) -> recent.merge(claim, score, ClaimScore::plus)));
        Set<WaitClaim> failing = EnumSet.noneOf(WaitClaim.class);
        recent.forEach((claim, score) -> {
            if (claim.isMade() && score.cases() >= LEAST_CASES && score.held() < LEAST_SHARE * score.cases()) {
                failing.add(claim);
            }
        });
        return failing;
    }

    private void scoreDay(long day) {
        withheld = withheldAt(day);
        List<Known> known = knownAt(day);
        Set<ClassWaits> calledFaster = new HashSet<>();
        for (Known asked : known) {
            List<PastWait> jobs = between(asked.figures.size(), day, day + DAY).toList();
            jobs.forEach(job -> scoreTimes(job, asked));
            for (Known other : known) {
                WaitClaim claim = WaitFigures.claimOf(asked.figures, other.figures);
                if (claim != null) {
                    calledFaster.add(other.figures);
                    jobs.forEach(job -> scoreFaster(claim, job, other.figures.size()));
                }
            }
        }
        for (ClassWaits faster : calledFaster) {
            between(faster.size(), day, day + DAY)
                    .forEach(job -> score(WaitClaim.WITHIN_IF_FASTER, job.minutes() <= faster.within(), job.started()));
        }
    }

    private void scoreTimes(PastWait job, Known known) {
        double waited = job.minutes();
        int within = known.figures.within();
        Integer ifQueued = known.figures.withinIfQueued();
        score(WaitClaim.WITHIN, waited <= within, job.started());
        score(WaitClaim.WITHIN_TWICE, waited <= 2.0 * within, job.started());
        score(WaitClaim.NEAR_STATED, isNear(waited, within), job.started());
        score(WaitClaim.NEAR_MEDIAN, isNear(waited, known.median), job.started());
        if (ifQueued != null && waited > 1) {
            score(WaitClaim.WITHIN_IF_QUEUED, waited <= ifQueued, job.started());
        }
    }

    /** Compares a job with the nearest of another user's in the faster class. A tie counts against the claim. */
    private void scoreFaster(WaitClaim claim, PastWait job, SizeClass faster) {
        between(faster, job.eligible() - SAME_QUEUE, job.eligible() + SAME_QUEUE)
                .filter(other -> !other.user().equals(job.user()))
                .min(Comparator.comparingLong(other -> Math.abs(other.eligible() - job.eligible())))
                .ifPresent(other ->
                        score(claim, other.minutes() < job.minutes(), Math.max(job.started(), other.started())));
    }

    private void score(WaitClaim claim, boolean held, long knownAt) {
        ClaimScore one = new ClaimScore(1, held ? 1 : 0);
        outcomes.computeIfAbsent(dayOf(knownAt) + DAY, day -> new EnumMap<>(WaitClaim.class))
                .merge(claim, one, ClaimScore::plus);
        all.merge(claim, one, ClaimScore::plus);
        if (claim.survives(withheld)) {
            shown.merge(claim, one, ClaimScore::plus);
        }
    }

    private Stream<PastWait> between(SizeClass size, long from, long to) {
        return Objects.requireNonNull(byEligible.get(size)).subMap(from, to).values().stream()
                .flatMap(List::stream);
    }

    private static boolean isNear(double waited, double stated) {
        return waited >= stated / 2 && waited <= stated * 2;
    }
}

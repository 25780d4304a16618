package sadvise.estimate.choice;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.FamilyHistory;
import sadvise.estimate.evidence.Forecast;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.RequestReductions;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.estimate.evidence.UsageEvidence;
import sadvise.estimate.evidence.UserSizingStats;
import sadvise.estimate.similar.RequestedSize;
import sadvise.job.Caution;

/** Chooses a cut of one resource, by weighing what each candidate saves against its {@link RiskModel}. */
public final class Estimator {
    /** The shares of the request that are tried. */
    private static final double[] SHARES = {0.05, 0.1, 0.14, 0.18, 0.22, 0.27, 0.33, 0.4, 0.47, 0.54, 0.6, 0.67, 0.74};

    private static final double LARGEST_SHARE = 0.8;

    /** A request under this share of the advice was not made by following it. */
    private static final double FOLLOWED = 0.6;

    /** A user with this many runs pays the caution level's cost for a killed job, unscaled. */
    private static final int USUAL_RUNS = 40;

    private static final int FEW_RUNS = 10;
    private static final int MANY_RUNS = 10_000;
    private static final double USE_POWER = 0.1;

    /** Jobs in flight together mostly fail together, so the cost of a wrong cut grows almost as they do, up to a point. */
    private static final double IN_FLIGHT_POWER = 0.7;

    private static final int MANY_IN_FLIGHT = 200;

    /** The margin over needs that are too old, or too different, to start from. */
    private static final double FAR_MARGIN = 1.1;

    /** This many runs, this far under the request, earn a cut to half at any caution, if the lowest allows its risk. */
    private static final int OBVIOUS_RUNS = 5;

    private static final double OBVIOUS_EXCESS = 10;

    /** Without a name the compared runs may be other work, and the risk is less sure, so only this share of it is allowed. */
    private static final double NAMELESS_RISK = 0.45;

    private static final double SMALLEST_MIB = 100;
    private static final double SMALLEST_SECONDS = 300;
    private static final double FREED_MIB = 1024;
    private static final double FREED_SECONDS = 900;
    private static final double FREED_CPU_SECONDS = 7200;
    private static final double MODEST_SECONDS = 3600;
    private static final double BRIEF_SECONDS = 60;

    /** The use under which a track record is kept, whatever a user's own threshold. */
    private static final double USUAL_OVER = 0.5;

    private final FamilyHistory family;
    private final ResourceHistory history;
    private final Resource resource;
    private final RequestedSize request;
    private final UserSizingStats.Snapshot user;
    private final int inFlight;
    private final RequestReductions reductions;
    private final @Nullable RequestEvidence current;

    /** The evidence for the request before its latest reduction, if that was recent. */
    private final @Nullable RequestEvidence beforeReduction;

    /** @param amount the request itself where there is no cut */
    private record Choice(
            Caution caution,
            CautionParameters parameters,
            @Nullable RequestEvidence evidence,
            double amount) {}

    /** @param unreported the similar jobs that were submitted, and that accounting has not yet reported */
    public Estimator(
            FamilyHistory family,
            Resource resource,
            RequestedSize request,
            UserSizingStats.Snapshot user,
            int unreported) {
        this.family = family;
        this.resource = resource;
        this.request = request;
        this.user = user;
        history = family.of(resource);
        inFlight = family.inFlight() + unreported;
        reductions = RequestReductions.of(family, resource, request);
        current = RequestEvidence.of(history, request);
        beforeReduction =
                reductions.isRecent() ? RequestEvidence.of(history, request.with(resource, reductions.from())) : null;
    }

    /** What a past run would have been advised at each caution, had no track record held advice back; null with no evidence. */
    public @Nullable Forecast forecast() {
        if (current == null) {
            return null;
        }
        Map<Caution, Choice> choices = new EnumMap<>(Caution.class);
        Map<Caution, Double> cuts = new EnumMap<>(Caution.class);
        for (Caution caution : Caution.values()) {
            choices.put(caution, choose(caution, CautionParameters.of(caution), USUAL_OVER));
        }
        for (Caution caution : Caution.values()) {
            double amount = ordered(caution, level -> Objects.requireNonNull(choices.get(level))).amount;
            if (amount < request.amount(resource)) {
                cuts.put(caution, amount);
            }
        }

        // A run that is read late would be judged on runs that ended after it was submitted.
        return current.closest().lastEnd() > request.at()
                ? null
                : new Forecast(current.closest().largest(), cuts);
    }

    /**
     * The cut to advise, or null.
     *
     * @param userHasRecord whether the user's other jobs have a track record at a caution
     */
    public @Nullable Estimate cut(Caution caution, double over, boolean guarded, Predicate<Caution> userHasRecord) {
        Choice choice = ordered(caution, level -> {
            TrackRecord record = history.trackRecord(level);
            CautionParameters parameters =
                    guarded ? CautionParameters.of(level).guarded() : CautionParameters.of(level);
            if (record.isBad() || current == null || (beforeReduction == null && !mayCut(current, parameters, over))) {
                return new Choice(level, parameters, null, request.amount(resource));
            }
            return choose(
                    level,
                    record.tried() > 0 || userHasRecord.test(level) ? parameters : parameters.withLargestMargin(),
                    over);
        });
        RequestEvidence evidence = choice.evidence;
        if (evidence == null || choice.amount >= request.amount(resource)) {
            return null;
        }
        UsageEvidence closest = evidence.closest();
        TrackRecord record = history.trackRecord(choice.caution);
        double risk = new RiskModel(evidence, user).above(choice.amount);
        return new Estimate(
                choice.amount,
                closest.floor(),
                closest.typical(),
                closest.runs(),
                sourceOf(evidence),
                risk,
                record,
                EstimateExplanation.of(evidence, choice.caution, choice.parameters, record, choice.amount, risk));
    }

    /** Every cut that any caution would weigh, the deepest first. */
    public List<CandidateCut> candidates() {
        CautionParameters boldest = CautionParameters.of(Caution.LOW);
        if (current == null || !mayCut(current, boldest, USUAL_OVER)) {
            return List.of();
        }
        RiskModel risk = new RiskModel(current, user);
        return amounts(current, boldest).stream()
                .map(amount -> new CandidateCut(amount, () -> risk.features(amount)))
                .toList();
    }

    /** The risk of the mildest of the {@link #candidates}, or null if there is none. */
    public @Nullable Double leastRisk() {
        List<CandidateCut> cuts = candidates();
        return current == null || cuts.isEmpty()
                ? null
                : new RiskModel(current, user).above(cuts.get(cuts.size() - 1).amount());
    }

    private static Estimate.Source sourceOf(RequestEvidence evidence) {
        UsageEvidence closest = evidence.closest();
        if (evidence.scaled() != null) {
            return Estimate.Source.SCALED_TO_INPUT;
        }
        if (closest.running() > closest.largest()) {
            return Estimate.Source.RUNNING_JOB;
        }
        return closest.resized() ? Estimate.Source.SCALED_TO_CPUS : Estimate.Source.ENDED_RUNS;
    }

    /** A level's own choice, or that of its neighbour toward normal where more caution would otherwise cut deeper. */
    private static Choice ordered(Caution caution, Function<Caution, Choice> choose) {
        Choice own = choose.apply(caution);
        if (caution == Caution.NORMAL) {
            return own;
        }
        Choice neighbour = ordered(CautionParameters.towardNormal(caution), choose);
        return (caution == Caution.LOW ? own.amount <= neighbour.amount : own.amount >= neighbour.amount)
                ? own
                : neighbour;
    }

    private Choice choose(Caution caution, CautionParameters parameters, double over) {
        double asked = request.amount(resource);
        // A request that has just been lowered is judged as the one before it was, so that following advice ends it.
        RequestEvidence before = beforeReduction;
        double advised =
                before == null || before.closest().floor() >= over * before.asked() ? 0 : best(before, parameters);
        // A user who went well below that advice did so on their own.
        RequestEvidence evidence = advised > 0 && asked >= FOLLOWED * advised ? before : current;
        if (evidence == null || !mayCut(evidence, parameters, over)) {
            return new Choice(caution, parameters, evidence, asked);
        }
        double best = best(evidence, parameters);
        return new Choice(
                caution,
                parameters,
                evidence,
                best > 0 && isWorthwhile(asked, best, evidence.closest()) ? best : asked);
    }

    /** The amount that gains most, or 0. */
    private double best(RequestEvidence evidence, CautionParameters parameters) {
        UsageEvidence closest = evidence.closest();
        double killCost = parameters.killCost() * exposure();
        double mostRisk = parameters.mostRisk() * (request.isNamed() ? 1 : NAMELESS_RISK);
        RiskModel risk = new RiskModel(evidence, user);
        double best = 0;
        double bestGain = 0;
        for (double amount : amounts(evidence, parameters)) {
            double chance = risk.above(amount);
            double gain = 1 - amount / evidence.asked() - killCost * chance;
            if (gain > bestGain && chance <= mostRisk) {
                best = amount;
                bestGain = gain;
            }
        }
        if (best == 0
                && request.isNamed()
                && closest.weight() >= OBVIOUS_RUNS
                && evidence.asked() > OBVIOUS_EXCESS * Math.max(evidence.familyLargest(), closest.floor())) {
            double half = resource.roundUp(Math.max(least(evidence, parameters), evidence.asked() / 2));
            return risk.above(half) <= CautionParameters.of(Caution.LOW).mostRisk() ? half : 0;
        }
        return best;
    }

    /** The round values that keep the margins and free enough, in rising order. */
    private List<Double> amounts(RequestEvidence evidence, CautionParameters parameters) {
        double least = least(evidence, parameters);
        List<Double> amounts = new ArrayList<>(SHARES.length);
        double tried = 0;
        for (double share : SHARES) {
            double amount = resource.roundUp(Math.max(share * evidence.asked(), least));
            if (amount > tried && isWorthwhile(evidence.asked(), amount, evidence.closest())) {
                amounts.add(amount);
            }
            tried = amount;
        }
        return amounts;
    }

    private boolean mayCut(RequestEvidence evidence, CautionParameters parameters, double over) {
        double asked = request.amount(resource);
        boolean justRaised = history.largestAsked() > 0 && asked > history.largestAsked() * RequestedSize.SAME;
        return evidence.closest().floor() < over * asked
                && evidence.closest().runs() >= parameters.fewestRuns()
                && !justRaised
                && !reductions.isAtLimit()
                && request.allowsCuts()
                && !history.hasFarLargerInputs(request)
                && history.unresolvedKill(request) == null
                && family.cuts().unresolved(resource) == null;
    }

    /** What no cut goes below, whatever its risk. */
    private double least(RequestEvidence evidence, CautionParameters parameters) {
        double far = !request.isNamed()
                ? 0
                : reductions.steps() > 0
                        ? evidence.familyLargest()
                        : evidence.closest().largestEver();
        double seen = Math.max(evidence.closest().floor() * parameters.margin(), far * FAR_MARGIN);
        double fixed = Math.max(
                resource == Resource.MEMORY ? SMALLEST_MIB : SMALLEST_SECONDS, parameters.deepest() * evidence.asked());
        double fatal = Math.max(family.cuts().highestFatal(resource), history.unsampledKill(request));
        return Math.max(Math.max(seen, fixed), 2 * fatal);
    }

    /** One wrong cut kills every similar job in flight, and one rate of risk costs a heavy user more jobs. */
    private double exposure() {

        double use = (FEW_RUNS + Math.min(user.runs(), MANY_RUNS)) / (double) (FEW_RUNS + USUAL_RUNS);
        double atOnce = Math.min(request.tasks() + (double) inFlight, MANY_IN_FLIGHT);
        return Math.pow(atOnce, IN_FLIGHT_POWER) * Math.pow(use, USE_POWER);
    }

    private boolean isWorthwhile(double asked, double amount, UsageEvidence closest) {
        double freed = asked - amount;
        if (amount > LARGEST_SHARE * asked) {
            return false;
        }
        if (resource == Resource.MEMORY) {
            return freed >= FREED_MIB;
        }
        return freed >= FREED_SECONDS
                && freed * Math.max(1, request.cpus()) >= FREED_CPU_SECONDS
                && (asked > MODEST_SECONDS || closest.floor() >= BRIEF_SECONDS);
    }
}

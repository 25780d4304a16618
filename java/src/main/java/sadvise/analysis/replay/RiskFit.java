package sadvise.analysis.replay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.RiskFeature;
import sadvise.estimate.choice.RiskWeights;
import sadvise.job.InputException;
import sadvise.job.Plural;

/**
 * The risk model's weights, by logistic regression on logs. Each log and resource counts the same.
 *
 * @param leftOut for each log, a fit to the others; empty when there is only one
 */
public record RiskFit(RiskWeights weights, List<LeftOut> leftOut) {
    /** With fewer cuts that held, or fewer that were too small, the weights would be noise. */
    static final int FEWEST_OF_EACH = 100;

    /** Advice is given only at small risks, so cuts count for less as their risk goes past this. */
    private static final double RISK_OF_INTEREST = 0.05;

    /** How often the fit is repeated, with the cuts weighed by the risks of the one before. */
    private static final int REFITS = 2;

    /** Draws the weights toward 0, which is where that of a feature stays if the logs never show it. */
    private static final double RIDGE = 1e-4;

    private static final int MOST_STEPS = 30;
    private static final double SETTLED = 1e-3;
    private static final int SIZE = RiskFeature.ALL.size();

    /** How the weights that were fitted without a log do on it. */
    public record LeftOut(String log, RiskWeights weights, RiskTable table) {}

    public static RiskFit of(List<RiskCases> logs) throws InputException {
        RiskWeights weights = fit(logs);
        List<LeftOut> leftOut = new ArrayList<>();
        for (int i = 0; logs.size() > 1 && i < logs.size(); i++) {
            List<RiskCases> others = new ArrayList<>(logs);
            RiskCases log = others.remove(i);
            RiskWeights without = fit(others);
            leftOut.add(new LeftOut(log.log(), without, log.judgedBy(without)));
        }
        return new RiskFit(weights, leftOut);
    }

    private static RiskWeights fit(List<RiskCases> logs) throws InputException {
        List<RiskCases.Case> cases =
                logs.stream().flatMap(log -> log.cases().stream()).toList();
        long tooSmall = cases.stream().filter(each -> each.tooSmall).count();
        if (Math.min(tooSmall, cases.size() - tooSmall) < FEWEST_OF_EACH) {
            throw new InputException(logs.stream().map(RiskCases::log).collect(Collectors.joining(", "))
                    + ": too little to fit on, with " + tooSmall + " of " + Plural.of(cases.size(), "possible cut")
                    + " too small; a fit needs " + FEWEST_OF_EACH + " that were and as many that were not");
        }
        double[] even = logs.stream().flatMapToDouble(RiskFit::evenShares).toArray();
        double[] weights = new double[SIZE];
        improve(weights, cases, even);
        for (int i = 0; i < REFITS; i++) {
            RiskWeights earlier = new RiskWeights(weights);
            improve(
                    weights,
                    cases,
                    IntStream.range(0, even.length)
                            .mapToDouble(k ->
                                    even[k] / (1 + Math.pow(earlier.risk(cases.get(k).features) / RISK_OF_INTEREST, 2)))
                            .toArray());
        }
        return new RiskWeights(weights);
    }

    /** What each case counts for, so that those of one resource add up to 1. */
    private static DoubleStream evenShares(RiskCases log) {
        long memory = log.cases().stream()
                .filter(each -> each.resource == Resource.MEMORY)
                .count();
        return log.cases().stream()
                .mapToDouble(each -> 1.0
                        / (each.resource == Resource.MEMORY
                                ? memory
                                : log.cases().size() - memory));
    }

    /** Newton's method, until the weights settle. */
    private static void improve(double[] weights, List<RiskCases.Case> cases, double[] shares) {
        double total = Arrays.stream(shares).sum();
        double moved = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MOST_STEPS && moved > SETTLED; step++) {
            RiskWeights model = new RiskWeights(weights);
            // Each row has the second derivatives of the loss, and then the first.
            double[][] system = new double[SIZE][SIZE + 1];
            for (int k = 0; k < shares.length; k++) {
                float[] features = cases.get(k).features;
                double risk = model.risk(features);
                double error = risk - (cases.get(k).tooSmall ? 1 : 0);
                for (int i = 0; i < SIZE; i++) {
                    double part = shares[k] / total * features[i];
                    double curve = part * risk * (1 - risk);
                    double[] row = system[i];
                    for (int j = 0; j < SIZE; j++) {
                        row[j] += curve * features[j];
                    }
                    row[SIZE] += part * error;
                }
            }
            for (int i = 0; i < SIZE; i++) {
                system[i][i] += RIDGE;
                system[i][SIZE] += RIDGE * weights[i];
            }
            double[] change = solve(system);
            moved = Arrays.stream(change).map(Math::abs).max().orElseThrow();
            for (int i = 0; i < SIZE; i++) {
                // A long step can overshoot where the logs say little.
                weights[i] -= change[i] / Math.max(1, moved);
            }
        }
    }

    /** Gauss-Jordan elimination. The ridge keeps the diagonal positive. */
    private static double[] solve(double[][] system) {
        for (int pivot = 0; pivot < SIZE; pivot++) {
            for (int i = 0; i < SIZE; i++) {
                double factor = i == pivot ? 0 : system[i][pivot] / system[pivot][pivot];
                for (int j = pivot; j <= SIZE; j++) {
                    system[i][j] -= factor * system[pivot][j];
                }
            }
        }
        return IntStream.range(0, SIZE)
                .mapToDouble(i -> system[i][SIZE] / system[i][i])
                .toArray();
    }
}

package sadvise.estimate.choice;

import java.util.Locale;
import java.util.stream.Collectors;
import sadvise.job.BundledText;

/** A weight for each {@link RiskFeature}, in log-odds. */
public final class RiskWeights {
    /** The file is the output of {@code sadvise fit-risk}. */
    public static final RiskWeights IN_USE = parse(BundledText.read("/sadvise/estimate/risk-weights.tsv"));

    private final double[] weights;

    /** @param weights in the order of the features */
    public RiskWeights(double[] weights) {
        this.weights = weights.clone();
    }

    static RiskWeights parse(String text) {
        double[] weights = new double[RiskFeature.ALL.size()];
        for (String line : text.split("\n", -1)) {
            int tab = line.indexOf('\t');
            if (tab > 0) {
                RiskFeature feature = RiskFeature.valueOf(line.substring(0, tab).toUpperCase(Locale.ROOT));
                weights[feature.index()] = Double.parseDouble(line.substring(tab + 1));
            }
        }
        return new RiskWeights(weights);
    }

    /** A weight to two places, which is all that a fit can tell. */
    public String format(RiskFeature feature) {
        return String.format(Locale.ROOT, "%.2f", weights[feature.index()]);
    }

    /** The file of weights: a line for each feature. */
    public String toText() {
        return RiskFeature.ALL.stream()
                .map(feature -> feature.key() + "\t" + format(feature) + "\n")
                .collect(Collectors.joining());
    }

    /** The chance that a cut with these features is too small. */
    public double risk(float[] features) {
        double odds = 0;
        for (int i = 0; i < weights.length; i++) {
            odds += weights[i] * features[i];
        }
        return 1 / (1 + Math.exp(-odds));
    }
}

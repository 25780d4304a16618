package sadvise.analysis.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sadvise.estimate.Resource;
import sadvise.estimate.choice.RiskFeature;
import sadvise.estimate.choice.RiskWeights;
import sadvise.job.BundledText;
import sadvise.job.InputException;

class RiskFitTest {
    /** Cuts whose log-odds of being too small are -2, less the headroom, plus 1 without a name. */
    private static RiskCases log(int seed) {
        Random random = new Random(seed);
        List<RiskCases.Case> cases = new ArrayList<>();
        for (int i = 0; i < 30_000; i++) {
            float[] features = new float[RiskFeature.ALL.size()];
            float headroom = 3 * random.nextFloat();
            int noName = random.nextInt(2);
            features[RiskFeature.ALL.indexOf(RiskFeature.INTERCEPT)] = 1;
            features[RiskFeature.ALL.indexOf(RiskFeature.HEADROOM)] = headroom;
            features[RiskFeature.ALL.indexOf(RiskFeature.NO_NAME)] = noName;
            cases.add(new RiskCases.Case(
                    Resource.TIME, features, random.nextDouble() < 1 / (1 + Math.exp(2 + headroom - noName))));
        }
        return new RiskCases("log " + seed, cases);
    }

    @Test
    void findsTheWeightsThatMadeTheLogsAndPredictsOneLeftOut() throws InputException {
        RiskFit fit = RiskFit.of(List.of(log(1), log(2)));
        Map<RiskFeature, Double> made =
                Map.of(RiskFeature.INTERCEPT, -2.0, RiskFeature.HEADROOM, -1.0, RiskFeature.NO_NAME, 1.0);
        for (RiskFeature feature : RiskFeature.ALL) {
            assertThat(Double.parseDouble(fit.weights().format(feature)))
                    .as(feature.key())
                    .isCloseTo(made.getOrDefault(feature, 0.0), within(0.2));
        }
        RiskFit.LeftOut first = fit.leftOut().get(0);
        assertThat(first.weights().toText())
                .isEqualTo(RiskFit.of(List.of(log(2))).weights().toText());
        assertThat(first.table().rows())
                .hasSizeGreaterThan(3)
                .allSatisfy(row ->
                        assertThat(row.observed()).isCloseTo(row.predicted(), within(0.005 + 0.2 * row.predicted())));
    }

    @Test
    void theShippedFileIsWhatAFitWrites() {
        assertThat(RiskWeights.IN_USE.toText()).isEqualTo(BundledText.read("/sadvise/estimate/risk-weights.tsv"));
    }
}

package sadvise.analysis.replay;

import java.util.List;
import java.util.stream.IntStream;

/** Predicted against observed risk, for cuts in bands of predicted risk. */
public final class RiskTable {
    private static final double[] BOUNDS = {0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 1};

    /**
     * One band. All but the count are shares, from 0 to 1.
     *
     * @param predicted the mean risk of its cuts
     * @param observed how many of them were too small
     */
    public record Row(double from, double to, long cuts, double predicted, double observed) {}

    private final long[] cuts = new long[BOUNDS.length - 1];
    private final long[] killed = new long[cuts.length];
    private final double[] expected = new double[cuts.length];

    void add(double risk, boolean tooSmall) {
        int band = 0;
        while (band < cuts.length - 1 && risk > BOUNDS[band + 1]) {
            band++;
        }
        cuts[band]++;
        killed[band] += tooSmall ? 1 : 0;
        expected[band] += risk;
    }

    /** The bands that have cuts, the safest first. */
    public List<Row> rows() {
        return IntStream.range(0, cuts.length)
                .filter(i -> cuts[i] > 0)
                .mapToObj(i ->
                        new Row(BOUNDS[i], BOUNDS[i + 1], cuts[i], expected[i] / cuts[i], killed[i] / (double) cuts[i]))
                .toList();
    }
}

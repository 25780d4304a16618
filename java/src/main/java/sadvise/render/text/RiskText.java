package sadvise.render.text;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sadvise.analysis.replay.RiskFit;
import sadvise.analysis.replay.RiskTable;
import sadvise.estimate.choice.RiskFeature;
import sadvise.estimate.choice.RiskWeights;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** The risk model's weights, and its predictions against what happened. */
public final class RiskText {
    private RiskText() {}

    public static String of(RiskFit fit, TerminalStyle style) {
        StringBuilder text = new StringBuilder(style.heading("Weights"));
        List<RiskFit.LeftOut> leftOut = fit.leftOut();
        TextTable weights = new TextTable(2, "lrr" + "r".repeat(leftOut.size()));
        weights.row(Stream.concat(
                        Stream.of("feature", "in use", "fitted"),
                        IntStream.rangeClosed(1, leftOut.size()).mapToObj(number -> "without " + number))
                .toArray());
        for (RiskFeature feature : RiskFeature.ALL) {
            weights.row(Stream.concat(
                            Stream.of(
                                    feature.key(),
                                    RiskWeights.IN_USE.format(feature),
                                    fit.weights().format(feature)),
                            leftOut.stream().map(log -> log.weights().format(feature)))
                    .toArray());
        }
        text.append(weights);
        for (int i = 0; i < leftOut.size(); i++) {
            text.append('\n')
                    .append(style.heading("Log " + (i + 1) + ", left out of the fit: "
                            + Escapes.text(leftOut.get(i).log())))
                    .append(table(leftOut.get(i).table()));
        }
        return text
                + (leftOut.isEmpty() ? "\nGive two logs or more to see how a fit does on one that is left out.\n" : "");
    }

    static TextTable table(RiskTable risks) {
        TextTable table = new TextTable(2, "lrrr").row("stated risk", "cuts", "predicted", "observed");
        for (RiskTable.Row row : risks.rows()) {
            table.row(
                    NumberText.amount(100 * row.from()) + " to " + NumberText.amount(100 * row.to()) + "%",
                    NumberText.count(row.cuts()),
                    NumberText.exactPercent(row.predicted()),
                    NumberText.exactPercent(row.observed()));
        }
        return table;
    }
}

package sadvise.estimate.choice;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.estimate.evidence.UsageEvidence;
import sadvise.history.Run;
import sadvise.job.Caution;
import sadvise.job.Plural;

/** Describes the steps of an estimate. */
final class EstimateExplanation {
    private static final int RUNS_SHOWN = 10;

    private record Compared(Run run, double earlierSeconds, boolean measured) {
        String line(Resource resource) {
            return EvidenceText.line(run, EvidenceText.use(run, resource))
                    + (resource == Resource.TIME && earlierSeconds > 0
                            ? ", after " + resource.format(earlierSeconds) + " in earlier attempts"
                            : "")
                    + (measured ? "" : "; not counted, as it was too short or did not finish");
        }
    }

    private EstimateExplanation() {}

    /** The runs are picked now, because the history changes later; the text is built on demand. */
    static Supplier<List<String>> of(
            RequestEvidence evidence,
            Caution caution,
            CautionParameters parameters,
            TrackRecord record,
            double amount,
            double risk) {
        List<Compared> runs = evidence.latestRuns(RUNS_SHOWN).stream()
                .map(tracked -> new Compared(
                        tracked.run(),
                        tracked.earlierSeconds(),
                        tracked.measurement(evidence.resource()).measured()))
                .toList();
        return () -> {
            Resource resource = evidence.resource();
            UsageEvidence closest = evidence.closest();
            List<String> steps = new ArrayList<>();
            steps.add("compared " + Plural.of(closest.runs(), "run") + " with " + evidence.similarity().description
                    + ", submitted in " + evidence.recentBatches()
                    + (evidence.recentBatches() == 1 ? " batch" : " batches"));
            runs.forEach(run -> steps.add(run.line(resource)));
            long unlisted =
                    closest.runs() - runs.stream().filter(Compared::measured).count();
            if (unlisted > 0) {
                steps.add("and " + unlisted + " more");
            }
            if (evidence.scaled() != null) {
                steps.add("need has followed the size of the inputs, so each run is scaled to this job's "
                        + Resource.memory(evidence.request().inputs()));
            }
            if (closest.edited()) {
                steps.add("the script has been edited since, so they count for less");
            }
            steps.add("the largest need is " + resource.format(closest.largest()) + ", and a typical one "
                    + resource.format((double) Math.round(closest.typical())));
            if (closest.running() > closest.largest()) {
                steps.add("one that is still running has run for " + resource.format(closest.running()));
            }
            if (evidence.familyLargest() > closest.floor()) {
                steps.add("an older or less similar run needed " + resource.format(evidence.familyLargest()));
            }
            steps.add(
                    record.tried() == 0
                            ? "this job has no track record yet"
                            : "advice like this held for " + record.held() + " of the last "
                                    + Plural.of(record.tried(), "run"));
            steps.add(String.format(
                    Locale.ROOT,
                    "a cut keeps at least %.2f times the largest need, and %.0f%% of the %s that was asked",
                    parameters.margin(),
                    100 * parameters.deepest(),
                    resource.format(evidence.asked())));
            steps.add(String.format(
                    Locale.ROOT,
                    "at %s caution, %s is the round value that saves most for its risk: %s times the largest need, with %s chance of being too little",
                    caution.name().toLowerCase(Locale.ROOT),
                    resource.format(amount),
                    new BigDecimal(amount / closest.floor(), new MathContext(2)).toPlainString(),
                    EvidenceText.chance(risk)));
            return steps;
        };
    }
}

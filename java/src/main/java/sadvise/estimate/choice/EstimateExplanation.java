package sadvise.estimate.choice;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.RequestEvidence;
import sadvise.estimate.evidence.ResourceHistory;
import sadvise.estimate.evidence.TrackRecord;
import sadvise.estimate.evidence.UsageEvidence;
import sadvise.estimate.similar.RunGroup;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.Run;
import sadvise.job.Caution;
import sadvise.job.Plural;

/** Words the steps of an estimate. */
final class EstimateExplanation {
    private static final int RUNS_SHOWN = 10;

    private record Compared(Run run, double carried) {
        String line(Resource resource) {
            return ComparedRunLine.of(run, resource)
                    + (resource == Resource.TIME && carried > 0
                            ? ", after " + resource.format(carried) + " in earlier attempts"
                            : "");
        }
    }

    private EstimateExplanation() {}

    /** The runs are picked now, because history moves on; only the wording waits. */
    static Supplier<List<String>> of(
            RequestEvidence outlook, Caution caution, CautionParameters stance, double amount, double risk) {
        List<Compared> runs = compared(outlook);
        TrackRecord record = outlook.ledger().trackRecord();
        return () -> {
            Resource resource = outlook.resource();
            UsageEvidence near = outlook.near();
            List<String> steps = new ArrayList<>();
            steps.add("compared " + Plural.of(near.runs(), "run") + " with " + outlook.likeness().description
                    + ", submitted on "
                    + Plural.of(Math.min(near.batches(), RunGroup.recentFor(outlook.ask())), "occasion"));
            runs.forEach(run -> steps.add(run.line(resource)));
            if (near.runs() > runs.size()) {
                steps.add("and " + (near.runs() - runs.size()) + " more");
            }
            if (outlook.scaled() != null) {
                steps.add("need has followed the size of the inputs, so each run is scaled to this job's "
                        + Resource.memory(outlook.ask().inputs()));
            }
            if (near.edited()) {
                steps.add("the script has been edited since, so they count for less");
            }
            steps.add("the largest need is " + resource.format(near.largest()) + ", and a typical one "
                    + resource.format((double) Math.round(near.typical())));
            if (near.running() > near.largest()) {
                steps.add("one that is still going has run for " + resource.format(near.running()));
            }
            if (outlook.family() > near.floor()) {
                steps.add("an older or less similar run needed " + resource.format(outlook.family()));
            }
            steps.add(
                    record.tried() == 0
                            ? "this job has no track record yet"
                            : "advice like this held for " + record.held() + " of the last "
                                    + Plural.of(record.tried(), "run"));
            steps.add(String.format(
                    Locale.ROOT,
                    "a cut keeps at least %.2f times the largest need, and %.0f%% of the %s that was asked",
                    stance.margin(),
                    100 * stance.deepest(),
                    resource.format(outlook.asked())));
            steps.add(String.format(
                    Locale.ROOT,
                    "at %s caution, %s is the round value that saves most for its risk: %.1f times the largest need, with about a %.1f%% chance of being too little",
                    caution.name().toLowerCase(Locale.ROOT),
                    resource.format(amount),
                    amount / near.floor(),
                    100 * risk));
            return steps;
        };
    }

    private static List<Compared> compared(RequestEvidence outlook) {
        ResourceHistory ledger = outlook.ledger();
        RunGroup circle = outlook.scaled() != null
                ? ledger.all
                : switch (outlook.likeness()) {
                    case SAME_FORM -> ledger.sameForm(outlook.ask());
                    case SAME_REQUEST -> ledger.sameRequest(outlook.ask());
                    case FAMILY -> ledger.all;
                };
        List<Compared> runs = new ArrayList<>(RUNS_SHOWN);
        for (int b = circle.batches().size() - 1; b >= 0; b--) {
            List<TrackedRun> entries = circle.batches().get(b).entries;
            for (int i = entries.size() - 1; i >= 0; i--) {
                if (runs.size() == RUNS_SHOWN) {
                    return runs;
                }
                runs.add(new Compared(entries.get(i).run, entries.get(i).carried));
            }
        }
        return runs;
    }
}

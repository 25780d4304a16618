package sadvise.hook;

import java.util.List;
import sadvise.engine.AdviceCuts;
import sadvise.engine.Decision;
import sadvise.engine.Guards;
import sadvise.engine.Job;
import sadvise.history.RecordedCut;
import sadvise.job.Submission;
import sadvise.store.GuardTables;
import sadvise.store.Store;
import sadvise.system.Deadline;

/** Tells the guard, through the store, of the cuts in a submission's advice, and of what only the hook can see of it. */
record CutRecorder(Store store, boolean isSiteService) {
    void record(ShimSubmission received, Job job, Decision decision, Deadline deadline) {
        if (!isSiteService || !received.site().guard().isOn()) {
            return;
        }
        Submission submission = job.submission();
        String user = submission.user().name();
        List<RecordedCut> cuts = AdviceCuts.of(decision.advice());
        Store.Write write = sql -> {
            for (RecordedCut cut : cuts) {
                GuardTables.add(user, cut, received.at()).run(sql);
            }
            if (received.script() != null && !received.isTestOnly() && !decision.stops()) {
                GuardTables.noteSubmission(
                                user,
                                AdviceCuts.nameKey(submission.request().name()),
                                AdviceCuts.scriptKey(submission.signature().script()),
                                received.at(),
                                submission.request().signalLead(),
                                job.script() != null && Guards.mayRequeue(job, decision.preferences()))
                        .run(sql);
            }
        };
        // A cut that is set on this very job should be on a disk before the job goes in.
        if (!cuts.isEmpty() && !decision.options().isEmpty() && !store.isStuck()) {
            deadline.share(0.5).await(store.writeNow(write));
        } else {
            store.write(write);
        }
    }
}

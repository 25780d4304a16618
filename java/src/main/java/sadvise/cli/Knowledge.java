package sadvise.cli;

import java.time.Instant;
import java.util.List;
import sadvise.cluster.Cluster;
import sadvise.estimate.Experience;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.job.User;

/**
 * What is known of the cluster and of one user.
 *
 * @param now the present; for saved history, just after its last event
 * @param skipped what could not be read from Slurm, and why
 */
record Knowledge(
        Cluster cluster, User user, List<Run> runs, List<Receipt> receipts, Instant now, List<String> skipped) {
    /** Whether the runs are all that there are, so that finding none means that none ran. */
    boolean hasHistory() {
        return !runs.isEmpty() || skipped.isEmpty();
    }

    /** Works through the runs, so call it once. */
    Experience experience() {
        Experience experience = new Experience(cluster.accounting());
        receipts.forEach(experience::add);
        experience.addAll(runs);
        return experience;
    }
}

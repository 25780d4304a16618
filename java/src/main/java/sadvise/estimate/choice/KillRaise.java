package sadvise.estimate.choice;

import java.util.Optional;
import sadvise.cluster.EffectiveRequest;
import sadvise.cluster.EligibleNodes;
import sadvise.estimate.Resource;
import sadvise.job.Change;

/** Doubles the limit that killed a job, up to what the cluster has. It serves where the job has no similar runs to go by. */
public final class KillRaise {
    private KillRaise() {}

    /** Empty when no more can be had. */
    public static Optional<Change> of(Resource resource, EffectiveRequest effective, EligibleNodes nodes) {
        double asked = resource.asked(effective);
        if (asked == 0) {
            return Optional.empty();
        }
        double most = resource.mostOf(nodes);
        Change doubled = resource.changeToAtLeast(effective, 2 * asked);
        Change fitted =
                resource.givenBy(effective, doubled) > most ? resource.changeToAtMost(effective, most) : doubled;
        return resource.givenBy(effective, fitted) > asked ? Optional.of(fitted) : Optional.empty();
    }
}

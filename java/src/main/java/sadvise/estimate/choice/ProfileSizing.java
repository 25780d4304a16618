package sadvise.estimate.choice;

import java.util.Objects;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.job.Change;
import sadvise.job.MemoryRequest;

/** Sizes a job from what a colleague's runs of it needed. */
public final class ProfileSizing {
    /** Another person's inputs are another size, so a profile gets more room than one's own runs do. */
    private static final double HEADROOM = 1.5;

    /** Runs that kept this share of their CPUs busy do not show that more would be idle. */
    private static final double ALL_BUSY = 0.9;

    private ProfileSizing() {}

    /**
     * The limit to ask for. A raise keeps within what the cluster allows, and a cut goes no lower than the colleague's.
     *
     * @param theirs what the colleague is advised to ask for
     */
    public static Change limit(JobToSize job, Resource resource, double need, ResourceAmounts theirs) {
        EffectiveRequest effective = job.effective();
        double slowdown = resource == Resource.TIME
                ? Math.max(1, Objects.requireNonNullElse(theirs.cpus(), 1) / (double) effective.cpus())
                : 1;
        double wanted = need * HEADROOM * slowdown;
        if (need <= resource.asked(effective)) {
            return resource.changeToAtLeast(effective, Math.max(wanted, resource.of(theirs)));
        }
        Change change = resource.changeToAtLeast(effective, wanted);
        double most = resource.mostOf(job.eligibleNodes());
        return resource.givenBy(effective, change) > most ? resource.changeToAtMost(effective, most) : change;
    }

    /** The CPUs to ask for; the request itself where fewer could starve a GPU, or take away memory that is tied to them. */
    public static int cpus(EffectiveRequest effective, double busy, int theirs) {
        MemoryRequest memory = effective.memory();
        boolean mustStay = effective.tasks() > 1
                || effective.gpus() > 0
                || effective.wholeNodes()
                || (memory != null && memory.kind() == MemoryRequest.Kind.PER_CPU);
        return mustStay || (busy > theirs * ALL_BUSY && theirs > 1)
                ? effective.cpus()
                : Math.max(theirs, (int) Math.ceil(busy));
    }
}

package sadvise.query;

import java.util.List;

/**
 * How the watching of running jobs, and of this login node, is doing.
 *
 * @param unmeasured what this cluster does not measure, so that no warning of it is given
 * @param running the jobs at the last round; 0, like {@code sampled}, while another service watches them
 * @param sampled those of them that had usable figures when last asked
 */
public record WatchStatus(
        GuardStatus.State jobs, GuardStatus.State login, List<String> unmeasured, int running, int sampled) {
    public static final WatchStatus OFF =
            new WatchStatus(new GuardStatus.State(false, ""), new GuardStatus.State(false, ""), List.of(), 0, 0);

    public boolean isFailing() {
        return !jobs.problem().isEmpty() || !login.problem().isEmpty();
    }
}

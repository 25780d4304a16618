package sadvise.estimate.choice;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.job.Change;

/**
 * A higher limit that similar runs show a job to need.
 *
 * @param afterKill whether a run was killed at the limit, and did not only come close to it
 * @param evidence what shows that the request is too small, as one clause
 * @param runs those that show it; none when a bad cut is undone
 * @param amount what to ask for; the request itself when the cluster has no more
 * @param change the option that asks for it, or null in that case
 * @param reasoning how the amount follows from the runs
 */
public record Raise(
        boolean afterKill,
        String evidence,
        List<Run> runs,
        double amount,
        @Nullable Change change,
        String reasoning) {}

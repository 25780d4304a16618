package sadvise.render.export;

import java.util.List;
import sadvise.analysis.history.FamilySummary;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.config.ProfileFile;
import sadvise.estimate.Resource;
import sadvise.history.ResourceAmounts;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.rule.profile.Profile;

/** Settings as a profile for colleagues. */
public final class ProfileExport implements SettingsExport {
    @Override
    public List<FamilySummary> exportable(List<FamilySummary> families) {
        return families.stream()
                .filter(family -> !completedRuns(family).isEmpty()
                        && !Profile.keysOf(family.latest()).isEmpty())
                .limit(ProfileFile.MAX_JOBS)
                .toList();
    }

    @Override
    public String leavesOut() {
        return "jobs that never completed, jobs with a name that anyone might use, such as job.sh, and any past the first "
                + ProfileFile.MAX_JOBS;
    }

    @Override
    public String write(List<FamilySummary> families) {
        return ProfileFile.write(
                families.stream().map(ProfileExport::profileJob).toList());
    }

    private static EffectiveRequest effective(FamilySummary family) {
        return EffectiveRequest.of(family.advised(), Cluster.UNKNOWN);
    }

    /** The runs that show what the job needs. */
    private static List<Run> completedRuns(FamilySummary family) {
        return family.runs().stream()
                .filter(run -> run.state() == RunState.COMPLETED || run.state() == RunState.UNKNOWN)
                .toList();
    }

    private static Profile.Job profileJob(FamilySummary family) {
        FamilySummary done = new FamilySummary(
                family.name(),
                completedRuns(family),
                family.usage(),
                family.request(),
                true,
                List.of(),
                ResourceAmounts.NONE);
        Double peak = done.memory().max();
        Double longest = done.time().max();
        return new Profile.Job(
                Profile.keysOf(family.latest()),
                done.runs().size(),
                effective(family).nodes(),
                ResourceAmounts.of(effective(family)),
                peak == null ? null : Resource.memory(peak),
                longest == null ? null : Resource.time(longest),
                done.cpus().max());
    }
}

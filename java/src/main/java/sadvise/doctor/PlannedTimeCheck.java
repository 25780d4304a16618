package sadvise.doctor;

import java.nio.file.Path;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.discovery.SoftTimeLimit;
import sadvise.settings.Setting;

/** Whether jobs can be given planned times, and what an admin must add for that. */
final class PlannedTimeCheck {
    private PlannedTimeCheck() {}

    static CheckResult run(SoftTimeLimit soft, String schedulerParameters, Path siteFile) {
        try {
            return run(
                    soft,
                    schedulerParameters,
                    UserConfig.ABSENT.over(SiteConfig.load(siteFile)).ofSite().get(Setting.PLANNED_TIME));
        } catch (InputException reportedWithTheConfig) {
            return run(soft, schedulerParameters, false);
        }
    }

    /** @param wanted whether the site's defaults turn planned time on */
    static CheckResult run(SoftTimeLimit soft, String schedulerParameters, boolean wanted) {
        String gain = soft.plansRunningJobs()
                ? "backfill plans waiting and running jobs by their likely run times"
                : "backfill fits waiting jobs by their likely run times (from Slurm 25.05.4, it plans running jobs so too)";
        if (soft.isOn()) {
            return wanted
                    ? CheckResult.ok(Part.SLURM, "planned time is on: " + gain)
                    : CheckResult.note(
                            Part.SLURM, "with planned_time = true under [defaults] in the site config, " + gain);
        }
        String kept =
                schedulerParameters.isEmpty() || schedulerParameters.equals("(null)") ? "" : schedulerParameters + ",";
        String needed = soft.supported()
                ? "SchedulerParameters=" + kept + SoftTimeLimit.PARAMETER + " in slurm.conf; then " + gain
                : "Slurm 23.11 or later";
        return wanted
                ? CheckResult.warning(
                        Part.SLURM, "planned_time is set, but no job gets a planned time", "It needs " + needed + ".")
                : CheckResult.note(Part.SLURM, "planned time, which shortens waits and kills no job, needs " + needed);
    }
}

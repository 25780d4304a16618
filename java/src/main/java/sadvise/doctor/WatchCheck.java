package sadvise.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sadvise.analysis.check.SiteConfigChecker;
import sadvise.config.SiteConfig;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;
import sadvise.query.GuardStatus;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;
import sadvise.query.WatchStatus;
import sadvise.scheduler.slurm.SlurmCommands;

/** Whether the service has the rights and the figures to watch what the site has turned on. */
final class WatchCheck {
    private WatchCheck() {}

    static List<CheckResult> run(Doctor.StoreAccess service) {
        WatchStatus watch;
        try {
            HostStatus status = service.ask(new HostQueries.StatusQuery()).status();
            watch = status == null ? WatchStatus.OFF : status.watch();
        } catch (InputException reportedByTheStoreCheck) {
            return List.of();
        }
        if (!watch.jobs().on() && !watch.login().on()) {
            return List.of(CheckResult.note(
                    Part.WATCH,
                    "off; [watch] in the site config can tell owners of idle jobs and of work on a login node"));
        }
        List<CheckResult> found = new ArrayList<>();
        found.add(result("running jobs", watch.jobs()));
        watch.unmeasured().forEach(what -> found.add(CheckResult.note(Part.WATCH, "no warning of " + what)));
        found.add(result("this login node", watch.login()));
        return found;
    }

    /** A misspelt exemption protects no job. */
    static List<CheckResult> names(Path siteFile, SlurmCommands slurm) {
        try {
            SiteConfig site = SiteConfig.load(siteFile);
            if (!site.watch().jobs().enabled() && !site.watch().login().enabled()) {
                return List.of();
            }
            return SiteConfigChecker.unknownInWatch(site, slurm).stream()
                    .map(name -> CheckResult.warning(
                            Part.WATCH, name, "Correct or remove that name under [watch] in " + siteFile + "."))
                    .toList();
        } catch (InputException reportedByTheConfigOrSlurmCheck) {
            return List.of();
        }
    }

    private static CheckResult result(String what, GuardStatus.State state) {
        String text = "watching " + what + " " + (state.on() ? "" : "is ") + state.describe();
        if (!state.problem().isEmpty()) {
            return CheckResult.warning(Part.WATCH, text, "The service tries again at each round; see docs/watch.md.");
        }
        return state.on() ? CheckResult.ok(Part.WATCH, text) : CheckResult.note(Part.WATCH, text);
    }
}

package sadvise.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import sadvise.cluster.AccountingConfig;
import sadvise.config.Plugstack;
import sadvise.config.SiteConfig;
import sadvise.config.UserPaths;
import sadvise.doctor.CheckResult.Grade;
import sadvise.job.InputException;
import sadvise.query.Query;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.discovery.SoftTimeLimit;

/** Examines sadvise on this node, with the rights of whoever asks. It submits no job. */
public final class Doctor {
    /** The records that the caller's commands use: the service's, or else the caller's own. */
    public interface StoreAccess {
        <A> A ask(Query<A> question) throws InputException;
    }

    private final Map<String, String> environment;
    private final Path installRoot;
    private final StoreAccess records;

    /** The install root is the directory that holds this command's {@code bin} and {@code lib}. */
    public Doctor(Map<String, String> environment, Path installRoot, StoreAccess records) {
        this.environment = environment;
        this.installRoot = installRoot;
        this.records = records;
    }

    public List<CheckResult> runChecks() {
        SlurmCommands slurm = new SlurmCommands(environment);
        Path siteFile = Plugstack.siteConfig(environment);
        SiteConfig site = SiteConfig.loadLocations(siteFile);
        List<CheckResult> found = new ArrayList<>();

        SlurmInstallation installation = SlurmInstallation.gather(slurm, environment, found::add);
        PluginCheck plugin = new PluginCheck(
                Plugstack.find(environment).orElse(null),
                Plugstack.findDropIn(environment).orElse(null),
                installation,
                installRoot);
        found.addAll(plugin.run());
        found.addAll(JavaCheck.run(site.javaHome(), installRoot));
        found.addAll(ConfigCheck.run(siteFile, environment));
        CheckResult socket = HostCheck.socket(site, siteFile);
        found.add(socket);
        if (site.serviceSocket() == null) {
            found.addAll(StoreCheck.ofUser(records, new UserPaths(environment).state()));
        } else if (socket.grade() == Grade.OK) {
            found.addAll(StoreCheck.ofService(records, site.store()));
            found.addAll(GuardCheck.run(records, installRoot));
            found.addAll(MailCheck.run(records, installRoot));
            found.addAll(WatchCheck.run(records));
            found.addAll(WatchCheck.names(siteFile, slurm));
        }
        // After a failure it would only repeat the cause, less clearly.
        if (plugin.isOn() && found.stream().noneMatch(each -> each.grade() == Grade.FAILURE)) {
            found.add(HostCheck.testSubmission(environment));
        }
        AccountingConfig accounting = installation.accounting();
        if (accounting != null) {
            found.addAll(AccountingCheck.run(accounting, slurm, site));
            found.add(PlannedTimeCheck.run(
                    SoftTimeLimit.of(installation.controllerConfig()),
                    installation.setting("SchedulerParameters"),
                    siteFile));
        }
        found.sort(Comparator.comparing(CheckResult::part));
        return List.copyOf(found);
    }
}

package sadvise.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import sadvise.cluster.AccountingConfig;
import sadvise.config.SiteConfig;
import sadvise.doctor.CheckResult.Part;
import sadvise.scheduler.slurm.AccountingVisibility;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;

/** Whether accounting can support advice from history, and whether the service may read it. */
final class AccountingCheck {
    private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(1);

    private AccountingCheck() {}

    static List<CheckResult> run(AccountingConfig accounting, SlurmCommands slurm, SiteConfig site) {
        List<CheckResult> found = new ArrayList<>(usageGathering(accounting));
        if (!accounting.stored()) {
            found.add(CheckResult.failure(
                    Part.ACCOUNTING,
                    "Slurm keeps no job database, so there is no advice from history",
                    "Run slurmdbd, and set AccountingStorageType=accounting_storage/slurmdbd in slurm.conf."));
            return found;
        }
        try {
            slurm.run(List.of("sacct", "--noheader", "--allocations", "--starttime=now", "--format=JobID"));
            found.add(CheckResult.ok(Part.ACCOUNTING, "sacct answers"));
            if (site.serviceSocket() != null && !site.serviceAccount().isEmpty()) {
                found.add(privacy(slurm, HostCheck.accountName(site.serviceAccount())));
            }
        } catch (SlurmException e) {
            found.add(CheckResult.failure(
                    Part.ACCOUNTING, e, "See that slurmdbd and its database run, and that this node can reach them."));
        }
        return found;
    }

    static List<CheckResult> usageGathering(AccountingConfig accounting) {
        if (!accounting.gathersUsage()) {
            return List.of(CheckResult.failure(
                    Part.ACCOUNTING,
                    "Slurm does not measure what jobs use, so there is no advice on memory or CPUs from history",
                    "Set JobAcctGatherType=jobacct_gather/cgroup, or jobacct_gather/linux, in slurm.conf."));
        }
        Duration interval = accounting.sampleInterval();
        CheckResult sampling = accounting.catchesSpikes()
                ? CheckResult.ok(Part.ACCOUNTING, "memory peaks come from the kernel's counter")
                : interval != null && interval.compareTo(LONGEST_INTERVAL) <= 0
                        ? CheckResult.ok(Part.ACCOUNTING, "memory is sampled every " + interval.toSeconds() + " s")
                        : CheckResult.warning(
                                Part.ACCOUNTING,
                                "memory is sampled "
                                        + (interval == null
                                                ? "only as a job ends"
                                                : "only every " + interval.toSeconds() + " s")
                                        + ", so peaks are missed",
                                "Set JobAcctGatherFrequency=task=30 in slurm.conf.");
        return List.of(
                sampling,
                switch (accounting.pageCache()) {
                    case NOT_COUNTED -> CheckResult.ok(Part.ACCOUNTING, "memory peaks leave out page cache");
                    case COUNTED ->
                        CheckResult.note(
                                Part.ACCOUNTING,
                                "memory peaks count page cache, so jobs that read much look larger and are cut less. From Slurm 25.11.1, JobAcctGatherParams=no_file_cache leaves it out under cgroup v2.");
                    case UNKNOWN ->
                        CheckResult.note(
                                Part.ACCOUNTING,
                                "memory peaks may count page cache: on this Slurm they do under cgroup v2. Naming CgroupPlugin in cgroup.conf settles it.");
                });
    }

    private static CheckResult privacy(SlurmCommands slurm, String account) throws SlurmException {
        String hidden = "PrivateData hides other users' jobs from " + account + ", so there is no advice from history";
        return switch (AccountingVisibility.of(slurm, account)) {
            case OPEN -> CheckResult.ok(Part.PRIVACY, "accounting hides no jobs from the service");
            case PRIVILEGED -> CheckResult.ok(Part.PRIVACY, "jobs are private, and " + account + " may see them all");
            case UNKNOWN ->
                CheckResult.note(
                        Part.PRIVACY,
                        "jobs and users are private; run this as root to learn whether " + account + " may see them");
            case HIDDEN ->
                CheckResult.failure(
                        Part.PRIVACY, hidden, "Run: sacctmgr modify user " + account + " set adminlevel=operator");
            case HIDDEN_FROM_STRANGER ->
                CheckResult.failure(
                        Part.PRIVACY,
                        hidden,
                        "Run: sacctmgr add account sadvise && sacctmgr add user " + account
                                + " account=sadvise adminlevel=operator");
        };
    }
}

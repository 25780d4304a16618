package sadvise.watch;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.config.WatchConfig;
import sadvise.job.InputException;
import sadvise.query.GuardStatus;
import sadvise.query.WatchStatus;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.control.JobMonitor;
import sadvise.scheduler.slurm.control.StartedJob;
import sadvise.store.Store;
import sadvise.store.WatchTables;

/** Samples the running jobs in rounds. Of the services that share a store, the one that holds the lease does. */
public final class JobWatcher {
    private static final int JOBS_IN_A_CALL = 100;

    /** sstat answers for a whole array when it is asked about the task that has the array's own id. */
    private static final int MOST_TASKS_IN_A_CALL = 50;

    private static final Duration SETUP_INTERVAL = Duration.ofMinutes(5);

    /** With two intervals, longer than a round in which every command times out. */
    private static final Duration LEASE_MARGIN = Duration.ofMinutes(4);

    private static final Duration SAMPLING_TIME = Duration.ofMinutes(1);

    private final JobMonitor slurm;
    private final WarningLog store;
    private final Supplier<WatchConfig.Jobs> config;
    private final Supplier<String> hold;
    private final Accounts accounts;
    private final Clock clock;
    private final Consumer<String> log;
    private final String service;
    private final String account = System.getProperty("user.name");
    private final SampleBudget budget = new SampleBudget();
    private final GpuEvidence evidence = new GpuEvidence();
    private Map<String, WatchedJob> watched = Map.of();
    private JobMonitor.@Nullable Abilities abilities;
    private Instant abilitiesAt = Instant.EPOCH;
    private Instant roundAt = Instant.EPOCH;
    private volatile WatchStatus status = WatchStatus.OFF;

    /**
     * Makes a watcher that has seen no job yet.
     *
     * @param hold says why no job may be cancelled for now, or nothing
     * @param service tells this one from the others that share the store, and stays the same across restarts
     */
    public JobWatcher(
            JobMonitor slurm,
            Store store,
            Supplier<WatchConfig.Jobs> config,
            Supplier<String> hold,
            Accounts accounts,
            Clock clock,
            Consumer<String> log,
            String service) {
        this.slurm = slurm;
        this.store = new WarningLog(store);
        this.config = config;
        this.hold = hold;
        this.accounts = accounts;
        this.clock = clock;
        this.log = log;
        this.service = service;
    }

    /** Runs a round if the site's interval has passed since the last. */
    public void runIfDue() {
        WatchConfig.Jobs site = config.get();
        if (!site.enabled()) {
            watched = Map.of();
            status = WatchStatus.OFF;
            return;
        }
        if (Duration.between(roundAt, clock.instant()).abs().compareTo(site.interval()) < 0) {
            return;
        }
        roundAt = clock.instant();
        String problem;
        try {
            problem = round(site);
        } catch (SlurmException e) {
            problem = String.valueOf(e.getMessage());
            // Another service may still reach Slurm.
            store.store().writeSoon(WatchTables.releaseLease(service));
        } catch (InputException storeFailure) {
            problem = String.valueOf(storeFailure.getMessage());
            // A warning may be stored late, and its owner must still get the whole grace.
            watched = Map.of();
        }
        if (!status.jobs().on() || !problem.equals(status.jobs().problem())) {
            log.accept(problem.isEmpty() ? "running jobs are watched" : "watching jobs does not work: " + problem);
        }
        status = new WatchStatus(
                new GuardStatus.State(true, problem),
                WatchStatus.OFF.login(),
                abilities == null ? List.of() : unmeasured(abilities, site),
                watched.size(),
                (int) watched.values().stream()
                        .filter(job -> job.latest() != null)
                        .count());
    }

    /** The jobs' part of the status, with the login node's. */
    public WatchStatus status(GuardStatus.State login) {
        WatchStatus last = status;
        GuardStatus.State jobs = last.jobs().on() || !config.get().enabled()
                ? last.jobs()
                : new GuardStatus.State(true, "it has not looked at the jobs yet");
        return new WatchStatus(jobs, login, last.unmeasured(), last.running(), last.sampled());
    }

    /** Gives what keeps part of the site's settings from working, if anything does. */
    private String round(WatchConfig.Jobs site) throws InputException {
        JobMonitor.Abilities cluster = abilities(site);
        String problem = "";
        if (site.cancel() == WatchConfig.Cancel.ON) {
            problem = cluster.rights().operator() ? hold.get() : notOperator("it cannot cancel jobs");
        }
        Duration lease = site.interval().multipliedBy(2).plus(LEASE_MARGIN);
        if (!store.read(WatchTables.holdLease(service, clock.instant(), lease))) {
            watched = Map.of();
            return problem;
        }
        List<StartedJob> jobs = slurm.jobs();
        JobWarnings warnings = new JobWarnings(store);
        warnings.dropEnded(jobs, clock.instant());
        track(jobs);
        IdleGpuPolicy gpus = new IdleGpuPolicy(site, problem.isEmpty(), warnings, slurm, accounts);
        UsageAlerts alerts = new UsageAlerts(site, memoryProblem(cluster).isEmpty(), warnings);
        List<WatchedJob> chosen = budget.choose(watched.values(), site, clock.instant());
        Instant until = clock.instant().plus(site.interval()).plus(SAMPLING_TIME);
        for (int from = 0; from < chosen.size() && clock.instant().isBefore(until); from += JOBS_IN_A_CALL) {
            sample(chosen.subList(from, Math.min(chosen.size(), from + JOBS_IN_A_CALL)), site, gpus, alerts);
        }
        gpus.confirmCancellations(jobs.stream().map(StartedJob::id).collect(Collectors.toSet()), clock.instant());
        return problem;
    }

    private void sample(List<WatchedJob> jobs, WatchConfig.Jobs site, IdleGpuPolicy gpus, UsageAlerts alerts)
            throws InputException {
        JobMonitor.Samples samples = slurm.sample(
                site.sstatSocket(), jobs.stream().map(each -> each.job.rawId()).toList());
        budget.charge(samples.nodeRequests()
                - jobs.stream().mapToInt(each -> each.requests).sum());
        Instant now = clock.instant();
        Duration longestGap = site.grace().plus(site.interval().multipliedBy(5));
        for (WatchedJob job : jobs) {
            job.add(samples.steps().getOrDefault(job.job.rawId(), List.of()), now, evidence, longestGap);
        }
        for (WatchedJob job : jobs) {
            JobReading reading = job.latest();
            boolean gpusAreUrgent = gpus.apply(job, now);
            job.urgent = (reading != null && alerts.apply(job, reading, now)) || gpusAreUrgent;
        }
    }

    /** A job that was suspended or requeued starts afresh. */
    private void track(List<StartedJob> jobs) {
        Map<String, Long> tasks =
                jobs.stream().collect(Collectors.groupingBy(StartedJob::arrayId, Collectors.counting()));
        Map<String, WatchedJob> next = new HashMap<>();
        for (StartedJob job : jobs) {
            if (job.running() && !job.heterogeneous() && tasks.getOrDefault(job.rawId(), 0L) <= MOST_TASKS_IN_A_CALL) {
                WatchedJob known = watched.get(job.rawId());
                WatchedJob same = known != null && known.job.start().equals(job.start()) ? known : new WatchedJob(job);
                same.job = job;
                next.put(job.rawId(), same);
            }
        }
        watched = next;
    }

    /** Throws if this service cannot watch jobs at all, before it can take the lease from one that can. */
    private JobMonitor.Abilities abilities(WatchConfig.Jobs site) throws SlurmException {
        JobMonitor.Abilities known = abilities;
        if (known != null && status.jobs().works() && clock.instant().isBefore(abilitiesAt.plus(SETUP_INTERVAL))) {
            return known;
        }
        JobMonitor.Abilities found = slurm.abilities(account);
        abilities = found;
        abilitiesAt = clock.instant();
        evidence.setNodes(found.gpuNodes());
        if (!found.accounting().gathersUsage()) {
            throw unable("slurm.conf sets no JobAcctGatherType, so Slurm measures no job");
        }
        if (found.jobsArePrivate() && !found.rights().operator()) {
            throw unable(notOperator("PrivateData hides other users' jobs"));
        }
        String runsAs = slurm.sample(site.sstatSocket(), List.of()).account();
        String slurmUser = found.rights().slurmUser();
        if (!runsAs.equals("root") && !runsAs.equals(slurmUser)) {
            throw unable("sadvise-sstat runs as " + runsAs + ", and the nodes answer only SlurmUser; set User="
                    + slurmUser + " with: systemctl edit sadvise-sstat@.service");
        }
        return found;
    }

    private String notOperator(String effect) {
        return "the account " + account + " is not a Slurm Operator, so " + effect + "; "
                + Associations.howToMakeOperator(account);
    }

    private static SlurmException unable(String cause) {
        return new SlurmException(SlurmException.Kind.FAILED, cause);
    }

    private static List<String> unmeasured(JobMonitor.Abilities cluster, WatchConfig.Jobs site) {
        List<String> notes = new ArrayList<>();
        if (site.idleGpus() != null && !cluster.gpuNodes().isEmpty() && !cluster.tracksGpuUse()) {
            notes.add(
                    "idle GPUs: that takes Slurm 23.02.6, gres/gpu in AccountingStorageTRES, and AutoDetect in gres.conf");
        }
        if (site.cancel() != WatchConfig.Cancel.OFF && cluster.gpuNodes().isEmpty()) {
            notes.add("idle GPUs: sinfo shows no node with a GPU");
        }
        if (site.idleNodes() != null && !cluster.hasExternSteps()) {
            notes.add("nodes on which a job runs nothing: that takes PrologFlags=Contain");
        }
        if (site.memoryShare() != null && !memoryProblem(cluster).isEmpty()) {
            notes.add("low memory: " + memoryProblem(cluster));
        }
        return notes;
    }

    private static String memoryProblem(JobMonitor.Abilities cluster) {
        if (!cluster.enforcesMemory()) {
            return "Slurm kills no job at its memory limit";
        }
        return cluster.accounting().pageCache() == AccountingConfig.PageCache.NOT_COUNTED
                ? ""
                : "Slurm's figure may include page cache, which a job does not need";
    }
}

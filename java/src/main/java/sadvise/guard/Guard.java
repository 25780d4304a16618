package sadvise.guard;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.config.GuardConfig;
import sadvise.engine.Guards;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.query.GuardStatus;
import sadvise.query.RunningGuard;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.control.Controller;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.store.GuardTables;
import sadvise.store.Lease;
import sadvise.store.Store;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;
import sadvise.system.LruMap;

/**
 * The site service's guard: when it looks at the jobs, and whether it is known to work. Services that share a store
 * take turns by a lease. Every change that they make is to an absolute value, so one that is made twice does no harm.
 */
public final class Guard implements RunningGuard {
    public static final Duration INTERVAL = Duration.ofSeconds(20);

    private static final Duration LEASE_TIME = INTERVAL.minusSeconds(1);
    private static final Duration STALE_AFTER = Duration.ofSeconds(90);
    private static final Duration SETUP_INTERVAL = Duration.ofMinutes(5);
    private static final Duration EPILOG_SILENCE = Duration.ofDays(1);

    /** The host is killed 15 seconds after it is told to stop. */
    private static final Duration STOP_TIME = Duration.ofSeconds(9);

    private static final Duration EPILOG_WAIT = Duration.ofMillis(300);

    private static final int MOST_FAILED_JOBS = 1_000;

    /** The outcome of the last round. */
    private record Health(Instant at, String problem, Controller.@Nullable Setup setup, Instant epilogAt) {}

    private final HostServices services;
    private final Clock clock;
    private final Controller controller;
    private final Supplier<GuardConfig> config;
    private final String service;
    private final String account = System.getProperty("user.name");
    private final Lease lease = new Lease("guard");
    private final GuardLog actions;
    private final TimeGuard time;
    private final MemoryGuard memory;
    private final MovedJobs moved;
    private final Map<String, CompletableFuture<Boolean>> failedJobs =
            Collections.synchronizedMap(new LruMap<>(MOST_FAILED_JOBS));
    private final AtomicReference<Instant> epilogAt = new AtomicReference<>(Instant.EPOCH);
    private volatile Health health =
            new Health(Instant.EPOCH, "it has not looked at the jobs yet", null, Instant.EPOCH);
    private volatile CutMatcher timeCuts = new CutMatcher(List.of());
    private volatile boolean stopped;
    private Instant setupAt = Instant.EPOCH;
    private boolean wasOn;

    /** @param service tells this one from the others that share the store, and stays the same across restarts */
    public Guard(
            HostServices services,
            Controller controller,
            Supplier<GuardConfig> config,
            SiteCeilings ceilings,
            String service) {
        this.services = services;
        this.clock = services.clock();
        this.controller = controller;
        this.config = config;
        this.service = service;
        this.actions = new GuardLog(services.store(), clock, config);
        this.time = new TimeGuard(controller, ceilings, actions, clock, services.log());
        this.memory = new MemoryGuard(controller, ceilings, actions, services.store(), services.log());
        this.moved = new MovedJobs(controller, actions, services.log());
    }

    /** One round, to be run every {@link #INTERVAL}. */
    public void runOnce() {
        GuardConfig site = config.get();
        if (wasOn && !site.time()) {
            restoreAll(Duration.ofMinutes(5));
        }
        wasOn = site.time();
        if (!site.isOn() || stopped) {
            return;
        }
        Controller.Setup setup = health.setup;
        String problem;
        try {
            if (setup == null
                    || !health.problem.isEmpty()
                    || (site.memory() && !setup.hasEpilog())
                    || clock.instant().isAfter(setupAt.plus(SETUP_INTERVAL))) {
                setup = controller.setup(account);
                setupAt = clock.instant();
            }
            problem = setup.operator()
                    ? pass(site)
                    : "the account " + account + " is not a Slurm Operator; " + Associations.howToMakeOperator(account);
        } catch (SlurmException e) {
            problem = String.valueOf(e.getMessage());
            // Another service may still reach the controller.
            services.store().writeSoon(lease.renew(Instant.EPOCH));
        }
        report(problem, setup);
    }

    /** Restores every guarded time limit at once, unless another service will go on guarding them. */
    public void stop() {
        stopped = true;
        if (!config.get().isOn()) {
            return;
        }
        storeHeartbeat();
        if (config.get().time()
                && heartbeats().stream()
                        .noneMatch(beat -> isFresh(beat.at()) && !beat.service().equals(service))) {
            restoreAll(STOP_TIME);
        }
    }

    @Override
    public GuardStatus status() {
        GuardConfig site = config.get();
        Health last = health;
        String problem = stopped
                ? "the service is stopping"
                : !last.problem.isEmpty() || isFresh(last.at)
                        ? last.problem
                        : "it has not finished a look at the jobs within " + STALE_AFTER.toSeconds() + " s";
        return new GuardStatus(
                new GuardStatus.State(site.time(), site.time() ? problem : ""),
                new GuardStatus.State(
                        site.memory(), !site.memory() ? "" : problem.isEmpty() ? requeueProblem(last) : problem));
    }

    @Override
    public Guards promisedTo(String user) {
        GuardStatus status = status();
        return new Guards(
                status.time().works() && !actions.hasUsedUpRescues(user, clock.instant()),
                status.memory().works());
    }

    @Override
    public boolean jobEnded(String caller, String user, String rawId, boolean failed) throws InputException {
        if (!config.get().memory()) {
            return false;
        }
        Controller.Setup known = health.setup;
        Controller.Setup setup = known != null ? known : controller.setup(account);
        if (!List.of("root", account, setup.slurmUser()).contains(caller) || !rawId.matches("\\d{1,10}")) {
            throw new InputException("only the controller's epilog may report that a job has ended");
        }
        Instant now = clock.instant();
        // Rounds store it too. The first report in a long while must outlive a crash before the next round.
        if (epilogAt.getAndSet(now).isBefore(now.minus(EPILOG_SILENCE.dividedBy(2)))) {
            storeHeartbeat();
        }
        if (!failed) {
            return false;
        }
        CompletableFuture<Boolean> dealtWith = failedJobs.computeIfAbsent(
                rawId, id -> services.background().start("guarding job " + id, () -> memory.jobFailed(user, id)));
        Deadline.after(EPILOG_WAIT).await(dealtWith);
        if (!dealtWith.isDone()) {
            return true;
        }
        failedJobs.remove(rawId);
        return !Deadline.after(Duration.ZERO).await(dealtWith).orElse(true);
    }

    /** Gives what keeps the guard from being promised, if anything does. */
    private String pass(GuardConfig site) throws SlurmException {
        Instant now = clock.instant();
        Optional<Boolean> turn = read(lease.acquire(now, LEASE_TIME));
        boolean stored = turn.isPresent() && actions.load();
        // Without the store nobody can tell whose turn it is, and the cuts last read are still worth guarding.
        if (turn.orElse(true)) {
            if (stored && site.time()) {
                loadTimeCuts();
            }
            List<QueuedJob> jobs = controller.jobs();
            memory.followUp(jobs);
            if (site.time()) {
                time.pass(jobs, timeCuts, site, false, now.plus(STALE_AFTER.dividedBy(2)));
            }
            moved.pass(jobs);
        }
        String storeProblem = services.store().problem();
        return !storeProblem.isEmpty()
                ? "the store failed: " + storeProblem
                : stored ? "" : "the store does not answer";
    }

    private void restoreAll(Duration within) {
        Instant until = clock.instant().plus(within);
        if (actions.load()) {
            loadTimeCuts();
        }
        try {
            int left = timeCuts.isEmpty() ? 0 : time.pass(controller.jobs(), timeCuts, config.get(), true, until);
            if (left > 0) {
                services.log().accept("the guard stops with " + Plural.of(left, "time limit") + " not restored");
            }
        } catch (SlurmException e) {
            services.log().accept("the guard stops without restoring time limits: " + e.getMessage());
        }
    }

    private void report(String problem, Controller.@Nullable Setup setup) {
        if (!problem.equals(health.problem)) {
            services.log()
                    .accept(problem.isEmpty() ? "the guard is watching jobs" : "the guard does not work: " + problem);
        }
        Instant now = clock.instant();
        Instant heard = Instant.EPOCH;
        for (GuardTables.Heartbeat beat : heartbeats()) {
            if (beat.service().equals(service)) {
                epilogAt.accumulateAndGet(beat.epilogAt(), Guard::later);
            } else if (isFresh(beat.at())) {
                heard = later(heard, beat.epilogAt());
            }
        }
        health = new Health(now, problem, setup, heard);
        storeHeartbeat();
    }

    private synchronized void storeHeartbeat() {
        Health last = health;
        Instant worked = last.problem.isEmpty() && !stopped ? last.at : Instant.EPOCH;
        services.store()
                .writeSoon(GuardTables.put(
                        new GuardTables.Heartbeat(service, worked, Objects.requireNonNull(epilogAt.get()))));
    }

    private String requeueProblem(Health last) {
        if (last.setup == null || !last.setup.hasEpilog()) {
            return "slurm.conf sets no EpilogSlurmctld";
        }
        if (!last.setup.requeues()) {
            return "slurm.conf sets JobRequeue=0";
        }
        return later(last.epilogAt, Objects.requireNonNull(epilogAt.get()))
                        .isAfter(clock.instant().minus(EPILOG_SILENCE))
                ? ""
                : "sadvise-epilog has reported no job to a running service within a day";
    }

    private void loadTimeCuts() {
        read(GuardTables.timeCuts()).ifPresent(cuts -> timeCuts = new CutMatcher(cuts));
    }

    private List<GuardTables.Heartbeat> heartbeats() {
        return read(GuardTables.heartbeats()).orElse(List.of());
    }

    private <T> Optional<T> read(Store.Read<T> read) {
        return Deadline.after(GuardLog.STORE_WAIT).await(services.store().read(read));
    }

    private boolean isFresh(Instant at) {
        return at.isAfter(clock.instant().minus(STALE_AFTER));
    }

    private static Instant later(Instant a, Instant b) {
        return a.isAfter(b) ? a : b;
    }
}

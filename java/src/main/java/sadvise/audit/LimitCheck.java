package sadvise.audit;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterCache;
import sadvise.context.SiteConfigWatcher;
import sadvise.history.Run;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.job.User;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.LimitOverride;
import sadvise.policy.Policy;
import sadvise.query.QueryJson;
import sadvise.scheduler.slurm.AcceptedJob;
import sadvise.scheduler.slurm.AcceptedJob.Figures;
import sadvise.scheduler.slurm.AcceptedJobs;
import sadvise.scheduler.slurm.Associations;
import sadvise.store.AuditTables;
import sadvise.store.CheckedJobTable;
import sadvise.store.CheckedJobTable.JobKey;
import sadvise.store.InboxTable;
import sadvise.store.KeyValueTable;
import sadvise.store.Lease;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.SubmissionTable;
import sadvise.sync.AuditJournal;
import sadvise.sync.HistorySync;
import sadvise.sync.HostServices;
import sadvise.system.Deadline;
import sadvise.system.NameService;

/**
 * Checks each job that Slurm has accepted against the site's limits, when it is first seen and whenever it changes.
 * Login nodes that share a store do so once between them.
 */
public final class LimitCheck {
    /** How often each node tries to acquire the lease. */
    public static final Duration INTERVAL = Duration.ofSeconds(20);

    private static final Duration LEASE_TIME = Duration.ofMinutes(1);
    private static final Duration WAIT = Duration.ofSeconds(30);
    /** Another node stores its record of a submission within a second. */
    private static final Duration YOUNGEST_JOB = Duration.ofSeconds(2);
    /** After an outage, accounting is read so much at a time. */
    private static final Duration SLICE = Duration.ofHours(6);

    /** Reading more would keep submissions waiting for the store. */
    private static final int MOST_RUNS = 20_000;

    /** The checkpoint that is stored between checks. */
    record Progress(long checks, LimitEffectiveDates starts) {}

    /** The text of a checked job. */
    record Checked(List<Figures> figures) {}

    private final HostServices services;
    private final SiteConfigWatcher sites;
    private final ClusterCache clusters;
    private final AuditJournal journal;
    private final Lease lease = new Lease("limit check lease");
    private Map<JobKey, String> checked = new HashMap<>();
    /** The mark at which {@link #checked} was the same as the store's table. */
    private String checkedAtMark = "";

    private boolean showsGpus;
    private volatile String problem = "";

    public LimitCheck(HostServices services, SiteConfigWatcher sites, ClusterCache clusters, AuditJournal journal) {
        this.services = services;
        this.sites = sites;
        this.clusters = clusters;
        this.journal = journal;
    }

    /** Notes when the site's service first ran. No job from before that is checked, as none has its ruling on record. */
    public void start() {
        Instant now = services.clock().instant();
        LimitEffectiveDates starts =
                LimitEffectiveDates.NONE.updatedTo(sites.current().policy(), now);
        services.store()
                .writeSoon(
                        CheckedJobTable.start(new KeyValueTable.Value(now, QueryJson.toLine(new Progress(0, starts)))));
    }

    /** Why the last check on this node failed; empty if it did not. */
    public String problem() {
        return problem;
    }

    public void runIfDue() throws InputException {
        // A store that fails says so itself.
        if (Deadline.after(WAIT)
                .await(services.store().read(lease.acquire(services.clock().instant(), LEASE_TIME)))
                .orElse(false)) {
            run();
        }
    }

    public synchronized void run() throws InputException {
        try {
            journal.replay();
            Instant began = services.clock().instant();
            while (checkSlice().isBefore(began.minus(SLICE))) {
                services.store().write(lease.renew(services.clock().instant()));
            }
            problem = "";
        } catch (InputException | IOException e) {
            problem = String.valueOf(e.getMessage());
            throw new InputException(problem, e);
        }
    }

    /** Gives the time that it started from. */
    private Instant checkSlice() throws InputException, IOException {
        KeyValueTable.Value mark = await(CheckedJobTable.mark()).orElse(null);
        Instant now = services.clock().instant();
        if (mark == null) {
            start();
            return now;
        }
        SiteConfig site = sites.current();
        Progress progress = QueryJson.fromLine(mark.body(), Progress.class);
        LimitEffectiveDates starts = progress.starts.updatedTo(site.policy(), latest(mark.at(), sites.changedAt()));
        if (!mark.body().equals(checkedAtMark)) {
            checked = new HashMap<>(await(CheckedJobTable.figures()));
        }
        boolean upToDate =
                site.policy().limits().isEmpty() || mark.at().plus(SLICE).isAfter(now);
        Instant through = upToDate ? now : mark.at().plus(SLICE);
        Map<JobKey, String> updated = new HashMap<>();
        Set<JobKey> gone = new HashSet<>(upToDate ? checked.keySet() : Set.of());
        List<UserLimitCheck.Result> results = new ArrayList<>();
        if (!site.policy().limits().isEmpty()) {
            Cluster cluster = Deadline.after(WAIT)
                    .await(clusters.get(site))
                    .orElseThrow(() -> new InputException("the cluster's nodes cannot be read"));
            Instant from = mark.at().isBefore(now) ? mark.at() : now;
            for (List<AcceptedJob> jobs : jobsByUser(cluster, from.minus(HistorySync.OVERLAP), through)) {
                jobs.forEach(job -> gone.remove(new JobKey(job.user(), job.id())));
                checkUser(jobs, site, cluster, starts, now, updated).ifPresent(results::add);
            }
        }
        KeyValueTable.Value next =
                new KeyValueTable.Value(through, QueryJson.toLine(new Progress(progress.checks + 1, starts)));
        checkedAtMark = "";
        if (await(CheckedJobTable.advance(mark, next, updated, gone, writes(results, now)))) {
            checked.putAll(updated);
            checked.keySet().removeAll(gone);
            checkedAtMark = next.body();
            results.forEach(result -> services.counters().recordAudit(result.added()));
        }
        return upToDate ? now : mark.at();
    }

    private Collection<List<AcceptedJob>> jobsByUser(Cluster cluster, Instant from, Instant to) throws InputException {
        if (services.counters().jobsHidden.get()) {
            throw new InputException("PrivateData hides other users' jobs");
        }
        List<AcceptedJob> jobs =
                AcceptedJobs.list(services.slurm(), cluster.accounting().stored(), from, to.plusSeconds(1));
        showsGpus |= jobs.stream().flatMap(job -> job.figures().stream()).anyMatch(figures -> figures.gpus() > 0);
        return jobs.stream().collect(Collectors.groupingBy(AcceptedJob::user)).values();
    }

    /** Adds the jobs that it has checked to {@code updated}. */
    private Optional<UserLimitCheck.Result> checkUser(
            List<AcceptedJob> jobs,
            SiteConfig site,
            Cluster cluster,
            LimitEffectiveDates starts,
            Instant now,
            Map<JobKey, String> updated)
            throws InputException, IOException {
        Map<JobKey, String> texts = new HashMap<>();
        Map<String, List<Figures>> due = new HashMap<>();
        Instant oldest = now;
        Instant oldestNew = now;
        for (AcceptedJob job : jobs) {
            JobKey key = new JobKey(job.user(), job.id());
            String before = checked.get(key);
            String text = QueryJson.toLine(new Checked(job.figures()));
            if (job.figures().isEmpty() || text.equals(before) || job.submit().isAfter(now.minus(YOUNGEST_JOB))) {
                continue;
            }
            texts.put(key, text.intern());
            if (before != null || !job.submit().isBefore(starts.earliest())) {
                due.put(job.id(), before == null ? List.of() : QueryJson.fromLine(before, Checked.class).figures);
                oldest = earliest(oldest, job.submit());
                oldestNew = before == null ? earliest(oldestNew, job.submit()) : oldestNew;
            }
        }
        if (due.isEmpty()) {
            updated.putAll(texts);
            return Optional.empty();
        }
        User user = withGroups(jobs.get(0).user(), site.policy());
        if (user == null) {
            return Optional.empty();
        }
        updated.putAll(texts);
        List<LimitOverride> overrides =
                await(AuditTables.limitRecord(user.name(), now, oldest)).overrides();
        Instant pairedFrom = oldestNew.minus(HookRecordMatcher.LONGEST_GAP);
        boolean byHistory = site.policy().limits().stream().anyMatch(Limit::needsHistory)
                || overrides.stream().anyMatch(override -> !override.family().isEmpty());
        return Optional.of(UserLimitCheck.run(
                new ExcessFinder(site, cluster, user, overrides, showsGpus, services.log()),
                starts,
                new UserLimitCheck.Records(
                        await(AuditTables.ofUser(user.name(), oldest.minus(HookRecordMatcher.LONGEST_GAP))),
                        await(new SubmissionTable(services.source()).since(user.name(), pairedFrom)),
                        () -> byHistory ? runsOf(user.name()) : List.of()),
                jobs.stream()
                        .filter(job -> due.containsKey(job.id()) || job.submit().isAfter(pairedFrom))
                        .toList(),
                due,
                now));
    }

    private List<Run> runsOf(String user) {
        return Deadline.after(WAIT)
                .await(services.store().read(new RunTable(services.source()).of(user, MOST_RUNS)))
                .orElse(List.of());
    }

    /** Null when the user's groups could exempt them and cannot be looked up, which leaves their jobs for later. */
    private static @Nullable User withGroups(String name, Policy policy) {
        boolean exempts = policy.limits().stream()
                .anyMatch(limit -> !limit.exempt().groups().isEmpty());
        boolean applies = policy.limits().stream()
                .anyMatch(limit -> !limit.appliesTo().groups().isEmpty());
        try {
            return Associations.NONE.toUser(
                    name, exempts || applies ? NameService.user(name).groups() : Set.of());
        } catch (InputException unknown) {
            return exempts ? null : User.named(name);
        }
    }

    /** An entry counts toward {@code escalate}, so its user is told of it. */
    private static List<Store.Write> writes(List<UserLimitCheck.Result> results, Instant now) {
        List<Store.Write> writes = new ArrayList<>();
        for (UserLimitCheck.Result result : results) {
            result.links().forEach(entry -> writes.add(AuditTables.link(entry)));
            for (AuditEvent event : result.added()) {
                writes.add(AuditTables.add(event));
                if (event.kind() == AuditEvent.Kind.UNENFORCED) {
                    MessagePart note = new MessagePart.Note(
                            "job " + event.jobId() + " exceeds the site's limit \"" + event.limit() + "\": "
                                    + event.detail(),
                            "The limit was not applied to it, which is on record.");
                    writes.add(new InboxTable(event.user())
                            .add(Digest.of("unenforced " + event.limit()), now, MessageJson.write(List.of(note)), ""));
                }
            }
        }
        return writes;
    }

    private <T> T await(Store.Read<T> read) throws InputException {
        return Deadline.after(WAIT)
                .await(services.store().read(read))
                .orElseThrow(() -> new InputException("the store does not answer"));
    }

    private static Instant earliest(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    private static Instant latest(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}

package sadvise.sync;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.IncompleteRuns;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;
import sadvise.notify.BadCutNotifier;
import sadvise.notify.NoticeLog;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;
import sadvise.store.sql.SqlConnection;
import sadvise.system.Deadline;
import sadvise.system.LruMap;

/** What the host holds in memory of one user's runs and submissions. */
public final class UserHistoryCache {
    private static final int MAX_RECORDS = 20_000;
    private static final int LATEST_RECORDS = 2_000;

    private final String user;
    private final HostServices services;
    private final Runnable makeRoom;
    private final ReentrantLock lock = new ReentrantLock();
    private final CompletableFuture<Optional<Instant>> through;
    private final CompletableFuture<Loaded> loaded;
    private final NoticeLog notices;
    private final BlockingQueue<SubmissionRecord> queuedRecords = new LinkedBlockingQueue<>(MAX_RECORDS);
    private final Map<String, SubmissionRecord> latest = new LruMap<>(LATEST_RECORDS);

    private final AtomicInteger size = new AtomicInteger();
    private final AtomicReference<Instant> lastEnd = new AtomicReference<>(Instant.EPOCH);
    private volatile boolean waitingForStore = true;
    private volatile boolean truncated;

    private record Rows(List<Run> runs, List<SubmissionRecord> records) {}

    /** The stored history. It is incomplete if the store could not be read. */
    private record Loaded(UserHistory history, AccountingConfig accounting, boolean complete) {}

    /**
     * @param loadLimit gives the most runs and submissions to load, when the store gets to this user
     * @param makeRoom called when runs have been counted, before they are indexed, which doubles what they take
     */
    public UserHistoryCache(
            String user,
            HostServices services,
            Supplier<AccountingConfig> accounting,
            IntSupplier loadLimit,
            Runnable makeRoom) {
        this.user = user;
        this.services = services;
        this.makeRoom = makeRoom;
        this.through = services.store().read(new RunTable(services.source()).readThrough(user));
        this.notices = new NoticeLog(user, services.store(), services.clock());
        CompletableFuture<Rows> rows = services.store().read(sql -> readRows(sql, loadLimit.getAsInt()));
        this.loaded = services.background().start("loading a history", () -> load(rows, accounting));
    }

    public String user() {
        return user;
    }

    public NoticeLog notices() {
        return notices;
    }

    /** Whether its share of memory is still to be decided. */
    public boolean isWaitingForStore() {
        return waitingForStore;
    }

    /** Whether older runs were left in the store for lack of memory. */
    public boolean isTruncated() {
        return truncated;
    }

    /** About how many runs and submissions it holds. */
    public int size() {
        return size.get();
    }

    /** Whether it was built for other accounting than the cluster turns out to have. */
    public boolean isOutdatedBy(AccountingConfig accounting) {
        return loaded.isCompletedExceptionally()
                || (loaded.isDone() && !loaded.join().accounting.equals(accounting));
    }

    /** Applies a function to the history, unless it is still being loaded or added to at the deadline. */
    public <T> Optional<T> withHistory(Deadline deadline, Function<UserHistory, T> work) {
        Optional<Loaded> ready = deadline.await(loaded);
        try {
            if (ready.isEmpty() || !lock.tryLock(deadline.nanosLeft(), TimeUnit.NANOSECONDS)) {
                return Optional.empty();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
        try {
            return Optional.of(work.apply(withQueuedRecords(ready.get().history)));
        } finally {
            lock.unlock();
        }
    }

    /** How far the stored history reaches. */
    public Optional<Instant> storedThrough() {
        return services.store().awaitWhileResponsive(through).flatMap(time -> time);
    }

    /** Waits for the stored history, and says whether the store gave it. */
    public boolean hasStoredRuns() {
        return loaded.join().complete;
    }

    /** Waits for the stored history, and adds runs to it. */
    public void add(List<Run> runs) {
        add(runs, run -> true);
    }

    /** Adds only the runs that died at a limit. */
    public void addKills(List<Run> runs) {
        add(runs, run -> run.state() == RunState.OUT_OF_MEMORY || run.state() == RunState.TIMEOUT);
    }

    private void add(List<Run> runs, Predicate<Run> wanted) {
        UserHistory history = loaded.join().history;
        count(runs);
        List<BadCut> cuts;
        List<BadCut> suspects;
        lock.lock();
        try {
            withQueuedRecords(history)
                    .addAll(IncompleteRuns.complete(runs, latest.values()).stream()
                            .filter(wanted)
                            .toList());
            cuts = history.badCuts();
            suspects = history.suspectCuts();
        } finally {
            lock.unlock();
        }
        BadCutNotifier.post(cuts, suspects, notices, services.clock().instant());
    }

    /** Windows overlap, so only runs that ended after all those before are counted as new. */
    private void count(List<Run> runs) {
        List<Instant> ends =
                runs.stream().map(Run::end).filter(Objects::nonNull).toList();
        Instant counted = lastEnd.getAndAccumulate(
                ends.stream().max(Instant::compareTo).orElse(Instant.EPOCH), (a, b) -> a.isAfter(b) ? a : b);
        size.addAndGet((int) ends.stream().filter(counted::isBefore).count());
        makeRoom.run();
    }

    /** Records a submission, without waiting. */
    public void add(SubmissionRecord record) {
        services.store().write(new SubmissionTable(services.source()).put(record));
        addStored(record);
    }

    /** Adds a submission that is already stored. */
    public void addStored(SubmissionRecord record) {
        if (!queuedRecords.offer(record)) {
            services.log().accept("too many submissions of " + user + " are waiting for their history to load");
        }
    }

    private UserHistory withQueuedRecords(UserHistory history) {
        for (SubmissionRecord record = queuedRecords.poll(); record != null; record = queuedRecords.poll()) {
            history.add(record);
            if (latest.put(record.ticket(), record) == null) {
                size.incrementAndGet();
            }
        }
        return history;
    }

    /** Runs on the store's thread, so each history is counted before the limit of the next is worked out. */
    private Rows readRows(SqlConnection sql, int limit) throws SQLException {
        List<SubmissionRecord> records = new SubmissionTable(services.source())
                .of(user, Math.min(MAX_RECORDS, limit / 4))
                .run(sql);
        int runLimit = Math.min(RunTable.MAX_PER_USER, limit - records.size());
        List<Run> runs = new RunTable(services.source()).of(user, runLimit).run(sql);
        truncated = runs.size() == runLimit && runLimit < RunTable.MAX_PER_USER;
        waitingForStore = false;
        size.addAndGet(records.size());
        count(runs);
        return new Rows(runs, records);
    }

    private Loaded load(CompletableFuture<Rows> rows, Supplier<AccountingConfig> clusterAccounting) {
        Optional<Rows> stored = services.store().awaitWhileResponsive(rows);
        waitingForStore = false;
        List<SubmissionRecord> newestFirst = stored.map(Rows::records).orElse(List.of());
        List<Run> known = stored.map(Rows::runs).orElse(List.of());
        AccountingConfig accounting = clusterAccounting.get();
        UserHistory history = new UserHistory(accounting);
        newestFirst.forEach(history::add);
        for (int i = Math.min(newestFirst.size(), LATEST_RECORDS) - 1; i >= 0; i--) {
            latest.put(newestFirst.get(i).ticket(), newestFirst.get(i));
        }
        history.addAll(IncompleteRuns.complete(known, newestFirst));
        return new Loaded(history, accounting, stored.isPresent());
    }
}

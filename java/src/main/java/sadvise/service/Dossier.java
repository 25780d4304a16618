package sadvise.service;

import java.time.Duration;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import sadvise.cluster.Accounting;
import sadvise.estimate.Experience;
import sadvise.estimate.WrongCut;
import sadvise.history.FillingIn;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.store.Receipts;
import sadvise.store.Runs;

/** What the host holds in memory of one user's runs and submissions. */
final class Dossier {
    private static final int MOST_RECEIPTS = 20_000;
    private static final int LATEST_RECEIPTS = 2_000;
    private static final Duration STORE_WAIT = Duration.ofSeconds(5);
    private static final Duration MARK_WAIT = Duration.ofSeconds(1);

    private final String user;
    private final Surroundings around;
    private final Runnable makeRoom;
    private final ReentrantLock lock = new ReentrantLock();
    private final CompletableFuture<Optional<Instant>> through;
    private final CompletableFuture<Loaded> loaded;
    private final Told told;
    private final BlockingQueue<Receipt> unfiled = new LinkedBlockingQueue<>(MOST_RECEIPTS);
    private final Map<String, Receipt> latest = new Recent<>(LATEST_RECEIPTS);
    private final AtomicLong revision = new AtomicLong();
    private final AtomicInteger size = new AtomicInteger();
    private final AtomicReference<Instant> lastEnd = new AtomicReference<>(Instant.EPOCH);

    /** The stored history. It is not whole if the store failed to give it. */
    private record Loaded(Experience experience, Accounting accounting, boolean whole) {}

    /** @param makeRoom called when runs have been counted, before they are indexed, which doubles what they take */
    Dossier(String user, Surroundings around, Supplier<Accounting> accounting, Runnable makeRoom) {
        this.user = user;
        this.around = around;
        this.makeRoom = makeRoom;
        this.through = around.store().read(new Runs(around.source()).readThrough(user));
        this.told = new Told(user, around);
        this.loaded = around.background().start("loading a history", () -> load(accounting));
    }

    String user() {
        return user;
    }

    Told told() {
        return told;
    }

    /** Changes whenever runs are added. */
    long revision() {
        return revision.get();
    }

    /** About how many runs and submissions it holds. */
    int size() {
        return size.get();
    }

    /** Whether it was built for other accounting than the cluster turns out to have. */
    boolean isOutdatedBy(Accounting accounting) {
        return loaded.isCompletedExceptionally()
                || (loaded.isDone() && !loaded.join().accounting.equals(accounting));
    }

    /** Works with the experience, unless it is still being loaded or added to at the deadline. */
    <T> Optional<T> consult(Deadline deadline, Function<Experience, T> work) {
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
            return Optional.of(work.apply(filed(ready.get().experience)));
        } finally {
            lock.unlock();
        }
    }

    /** How far the stored history reaches. */
    Optional<Instant> storedThrough() {
        return Deadline.after(MARK_WAIT).await(through).flatMap(time -> time);
    }

    /** Waits for the stored history, and says whether the store gave it. */
    boolean hasStoredRuns() {
        return loaded.join().whole;
    }

    /** Waits for the stored history, and adds runs to it. */
    void add(List<Run> runs) {
        add(runs, run -> true);
    }

    /** Adds only the runs that died at a limit. */
    void addKills(List<Run> runs) {
        add(runs, run -> run.state() == RunState.OUT_OF_MEMORY || run.state() == RunState.TIMEOUT);
    }

    private void add(List<Run> runs, Predicate<Run> wanted) {
        Experience experience = loaded.join().experience;
        count(runs);
        List<WrongCut> cuts;
        lock.lock();
        try {
            filed(experience)
                    .addAll(FillingIn.complete(runs, latest.values()).stream()
                            .filter(wanted)
                            .toList());
            cuts = experience.wrongCuts();
            revision.incrementAndGet();
        } finally {
            lock.unlock();
        }
        Apologies.post(cuts, told, around.clock().instant());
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
    void add(Receipt receipt) {
        around.store().write(new Receipts(around.source()).put(receipt));
        learn(receipt);
    }

    /** Takes in a submission that is already stored. */
    void learn(Receipt receipt) {
        if (!unfiled.offer(receipt)) {
            around.log().accept("too many submissions of " + user + " are waiting for their history to load");
        }
    }

    private Experience filed(Experience experience) {
        for (Receipt receipt = unfiled.poll(); receipt != null; receipt = unfiled.poll()) {
            experience.add(receipt);
            if (latest.put(receipt.ticket(), receipt) == null) {
                size.incrementAndGet();
            }
        }
        return experience;
    }

    private Loaded load(Supplier<Accounting> clusterAccounting) {
        Deadline deadline = Deadline.after(STORE_WAIT);
        Runs runs = new Runs(around.source());
        CompletableFuture<List<Receipt>> receipts =
                around.store().read(new Receipts(around.source()).of(user, MOST_RECEIPTS));
        Optional<List<Run>> stored = deadline.await(around.store().read(runs.of(user, Runs.MOST_PER_USER)));
        List<Receipt> newestFirst = deadline.await(receipts).orElse(List.of());
        List<Run> known = stored.orElse(List.of());
        size.addAndGet(newestFirst.size());
        count(known);
        Accounting accounting = clusterAccounting.get();
        Experience experience = new Experience(accounting);
        newestFirst.forEach(experience::add);
        for (int i = Math.min(newestFirst.size(), LATEST_RECEIPTS) - 1; i >= 0; i--) {
            latest.put(newestFirst.get(i).ticket(), newestFirst.get(i));
        }
        experience.addAll(FillingIn.complete(known, newestFirst));
        return new Loaded(experience, accounting, stored.isPresent());
    }
}

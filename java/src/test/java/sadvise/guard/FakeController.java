package sadvise.guard;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sadvise.history.RecordedCut;
import sadvise.job.Memory;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.control.Controller;
import sadvise.scheduler.slurm.control.QueuedJob;
import sadvise.scheduler.slurm.control.SlurmLimits;
import sadvise.scheduler.slurm.text.TresList;

/** A controller whose jobs run by a test's clock. */
final class FakeController implements Controller {
    /** One job, as a test sets it up. */
    static final class Entry {
        final String id;
        Instant submit;
        String user = "ada";
        String name = "align";
        String partition = "main";
        String state = "PENDING";
        boolean heterogeneous;
        boolean requeueable = true;
        Instant start;
        long minutes = 60;
        long mib = 1000;
        int restarts;
        Boolean killedForMemory;

        Entry(String id, Instant submit) {
            this.id = id;
            this.submit = submit;
        }
    }

    final List<String> changes = new ArrayList<>();
    Setup setup = new Setup(true, "slurm", true, true);
    String reservations = "";
    boolean down;
    boolean refusesUpdates;
    boolean diesAfterNextChange;
    int listings;

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Clock clock;

    FakeController(Clock clock) {
        this.clock = clock;
    }

    Entry submit() {
        Entry entry = new Entry(Integer.toString(entries.size() + 1), clock.instant());
        entries.put(entry.id, entry);
        return entry;
    }

    Entry start(Entry entry) {
        entry.state = "RUNNING";
        entry.start = clock.instant();
        return entry;
    }

    @Override
    public Setup setup(String account) {
        return setup;
    }

    @Override
    public List<QueuedJob> jobs() throws SlurmException {
        if (down) {
            throw new SlurmException(SlurmException.Kind.FAILED, "squeue failed: no controller");
        }
        listings++;
        return entries.values().stream().map(this::queued).toList();
    }

    @Override
    public Optional<QueuedJob> job(String rawId) {
        return Optional.ofNullable(entries.get(rawId)).map(this::queued);
    }

    @Override
    public SlurmLimits limits() {
        return new SlurmLimits(
                "PartitionName=main MaxTime=4-00:00:00\nPartitionName=short MaxTime=02:00:00 MaxMemPerNode=1500",
                "",
                "",
                reservations);
    }

    @Override
    public Optional<Boolean> wasKilledForMemory(QueuedJob job) {
        return Optional.ofNullable(entries.get(job.id()).killedForMemory);
    }

    @Override
    public void requeue(QueuedJob job) {
        Entry entry = entries.get(job.id());
        entry.restarts++;
        entry.state = "PENDING";
        entry.submit = clock.instant();
        changed("requeue " + job.id());
    }

    @Override
    public void update(QueuedJob job, RecordedCut.Kind kind, long amount) {
        Entry entry = entries.get(job.id());
        if (!refusesUpdates) {
            entry.minutes = kind == RecordedCut.Kind.TIME ? amount : entry.minutes;
            entry.mib = kind == RecordedCut.Kind.TIME ? entry.mib : amount;
            changed(job.id() + " " + kind + "=" + amount);
        }
    }

    private void changed(String what) {
        changes.add(what);
        if (diesAfterNextChange) {
            diesAfterNextChange = false;
            throw new IllegalStateException("the service is killed here");
        }
    }

    private QueuedJob queued(Entry entry) {
        boolean started = entry.start != null && !entry.state.equals("PENDING");
        return new QueuedJob(
                entry.id,
                entry.id,
                entry.heterogeneous,
                entry.user,
                "",
                "0",
                List.of(entry.partition),
                "",
                "",
                entry.state,
                entry.submit,
                entry.start,
                started ? entry.start.plusSeconds(entry.minutes * 60) : null,
                null,
                Duration.ofMinutes(entry.minutes),
                started ? Duration.between(entry.start, clock.instant()) : Duration.ZERO,
                Memory.ofMib(entry.mib),
                1,
                1,
                started ? "n1" : "",
                new TresList("cpu=1"),
                entry.restarts,
                entry.requeueable,
                false,
                "",
                entry.name);
    }
}

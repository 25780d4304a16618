package sadvise.estimate.similar;

import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;

/** One run, with its submission record and its measured needs. It changes as accounting reports on the run. */
public final class TrackedRun {
    /** How far a run has got. */
    public enum Stage {
        PENDING,
        RUNNING,
        ENDED
    }

    private final int serial;
    private Run run;
    private @Nullable SubmissionRecord record;
    private JobIdentity identity;
    private RequestedSize request;
    private double earlierSeconds;
    private final Map<Resource, RunMeasurement> measurements = new EnumMap<>(Resource.class);

    public TrackedRun(int serial, Run run, @Nullable SubmissionRecord record, JobIdentity identity) {
        this.serial = serial;
        this.run = run;
        this.record = record;
        this.identity = identity;
        request = RequestedSize.of(run, submitted(run), identity, record);
    }

    /** Saved output may lack any of the three times. Each falls back on the others. */
    public static long submitted(Run run) {
        Instant known = run.submit() != null ? run.submit() : run.start();
        if (known != null) {
            return known.getEpochSecond();
        }
        return run.end() == null ? 0 : run.end().getEpochSecond() - seconds(run);
    }

    public void update(Run latest, @Nullable SubmissionRecord itsRecord, JobIdentity itsIdentity) {
        run = latest;
        record = itsRecord;
        identity = itsIdentity;
        request = RequestedSize.of(run, submitted(run), identity, record);
    }

    /** Works out an ended run's needs, given the seconds that earlier attempts at the same job ran. */
    public void measure(AccountingConfig accounting, double earlierAttempts) {
        // A timeout is read as its limit, which each attempt has afresh.
        earlierSeconds = Resource.TIME.killed(run) ? 0 : earlierAttempts;
        for (Resource resource : Resource.ALL) {
            RunMeasurement own = RunMeasurement.of(
                    resource == Resource.MEMORY && succeeded() ? run.withState(RunState.COMPLETED) : run,
                    resource,
                    accounting);
            measurements.put(
                    resource,
                    resource == Resource.TIME && earlierSeconds > 0
                            ? new RunMeasurement(own.amount() + earlierSeconds, own.measured())
                            : own);
        }
    }

    public RunMeasurement measurement(Resource resource) {
        return measurements.getOrDefault(resource, RunMeasurement.NONE);
    }

    /** Its place in the order in which runs were added. */
    public int serial() {
        return serial;
    }

    public Run run() {
        return run;
    }

    public @Nullable SubmissionRecord record() {
        return record;
    }

    public JobIdentity identity() {
        return identity;
    }

    public JobVersion version() {
        return identity.version(record == null ? "" : record.bodyDigest());
    }

    public RequestedSize request() {
        return request;
    }

    /** The part of its need of time that earlier attempts ran. */
    public double earlierSeconds() {
        return earlierSeconds;
    }

    public Stage stage() {
        return run.state().hasEnded() ? Stage.ENDED : run.state() == RunState.RUNNING ? Stage.RUNNING : Stage.PENDING;
    }

    public boolean succeeded() {
        return run.state() == RunState.COMPLETED
                || (run.state() == RunState.CANCELLED && identity.endsByCancellation());
    }

    /** Whether it has ended, after running for some time. */
    public boolean hasRun() {
        return run.state().hasEnded() && Resource.TIME.needed(run) > 0;
    }

    public long started() {
        if (run.start() != null) {
            return Math.max(request.at(), run.start().getEpochSecond());
        }
        return run.end() == null
                ? request.at()
                : Math.max(request.at(), run.end().getEpochSecond() - seconds(run));
    }

    public long ended() {
        return run.end() == null
                ? started() + seconds(run)
                : Math.max(started(), run.end().getEpochSecond());
    }

    private static long seconds(Run run) {
        return run.elapsed() == null ? 0 : run.elapsed().toSeconds();
    }
}

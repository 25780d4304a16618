package sadvise.estimate.similar;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.Forecast;
import sadvise.estimate.evidence.RunMeasurement;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.history.SubmissionRecord;

/** One run, with what was known and foreseen when it was submitted. It changes as accounting reports on the run. */
public final class TrackedRun {
    /** How far the run had got at the moment that history has reached. */
    public enum Stage {
        WAITING,
        RUNNING,
        ENDED
    }

    final int serial;
    public Run run;
    public RequestedSize ask;
    public Stage stage = Stage.WAITING;

    public @Nullable SubmissionRecord record;

    public @Nullable JobFamily family;

    /** The seconds that earlier attempts at the same job ran. */
    public double carried;

    private RunMeasurement memory = RunMeasurement.NONE;
    private RunMeasurement time = RunMeasurement.NONE;
    private @Nullable Forecast memoryForecast;
    private @Nullable Forecast timeForecast;

    public TrackedRun(int serial, Run run, RequestedSize ask) {
        this.serial = serial;
        this.run = run;
        this.ask = ask;
    }

    public static Stage stageOf(Run run) {
        return run.state().hasEnded() ? Stage.ENDED : run.state() == RunState.RUNNING ? Stage.RUNNING : Stage.WAITING;
    }

    /** Saved output may lack any of the three times. Each falls back on the others. */
    public static long submitted(Run run) {
        Instant known = run.submit() != null ? run.submit() : run.start();
        if (known != null) {
            return known.getEpochSecond();
        }
        return run.end() == null ? 0 : run.end().getEpochSecond() - seconds(run);
    }

    long started() {
        if (run.start() != null) {
            return Math.max(ask.at(), run.start().getEpochSecond());
        }
        return run.end() == null ? ask.at() : Math.max(ask.at(), run.end().getEpochSecond() - seconds(run));
    }

    public long ended() {
        return run.end() == null
                ? started() + seconds(run)
                : Math.max(started(), run.end().getEpochSecond());
    }

    public void read(AccountingConfig accounting, double earlierSeconds) {
        // A timeout is read as its limit, which each attempt has afresh.
        carried = Resource.TIME.killed(run) ? 0 : earlierSeconds;
        memory = RunMeasurement.of(run, Resource.MEMORY, accounting);
        RunMeasurement own = RunMeasurement.of(run, Resource.TIME, accounting);
        time = carried == 0 ? own : new RunMeasurement(own.amount() + carried, own.telling());
    }

    public RunMeasurement reading(Resource resource) {
        return resource == Resource.MEMORY ? memory : time;
    }

    public boolean succeeded() {
        return run.state() == RunState.COMPLETED;
    }

    public @Nullable Forecast forecast(Resource resource) {
        return resource == Resource.MEMORY ? memoryForecast : timeForecast;
    }

    public void foresee(Resource resource, @Nullable Forecast forecast) {
        if (resource == Resource.MEMORY) {
            memoryForecast = forecast;
        } else {
            timeForecast = forecast;
        }
    }

    private static long seconds(Run run) {
        return run.elapsed() == null ? 0 : run.elapsed().toSeconds();
    }
}

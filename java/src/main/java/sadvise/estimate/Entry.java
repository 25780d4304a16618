package sadvise.estimate;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Accounting;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.history.RunState;

/** One run, with what was known and foreseen when it was submitted. It changes as accounting reports on the run. */
final class Entry {
    /** How far the run had got at the moment that history has reached. */
    enum Stage {
        WAITING,
        RUNNING,
        ENDED
    }

    final int serial;
    Run run;
    Ask ask;
    Stage stage = Stage.WAITING;

    @Nullable
    Receipt receipt;

    @Nullable
    Family family;

    /** The seconds that earlier attempts at the same job ran. */
    double carried;

    private Reading memory = Reading.NONE;
    private Reading time = Reading.NONE;
    private @Nullable Forecast memoryForecast;
    private @Nullable Forecast timeForecast;

    Entry(int serial, Run run, Ask ask) {
        this.serial = serial;
        this.run = run;
        this.ask = ask;
    }

    static Stage stageOf(Run run) {
        return run.state().hasEnded() ? Stage.ENDED : run.state() == RunState.RUNNING ? Stage.RUNNING : Stage.WAITING;
    }

    /** Saved output may lack any of the three times. Each falls back on the others. */
    static long submitted(Run run) {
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

    long ended() {
        return run.end() == null
                ? started() + seconds(run)
                : Math.max(started(), run.end().getEpochSecond());
    }

    void read(Accounting accounting, double earlierSeconds) {
        // A timeout is read as its limit, which each attempt has afresh.
        carried = Resource.TIME.killed(run) ? 0 : earlierSeconds;
        memory = Reading.of(run, Resource.MEMORY, accounting);
        Reading own = Reading.of(run, Resource.TIME, accounting);
        time = carried == 0 ? own : new Reading(own.amount() + carried, own.telling());
    }

    Reading reading(Resource resource) {
        return resource == Resource.MEMORY ? memory : time;
    }

    boolean succeeded() {
        return run.state() == RunState.COMPLETED;
    }

    @Nullable
    Forecast forecast(Resource resource) {
        return resource == Resource.MEMORY ? memoryForecast : timeForecast;
    }

    void foresee(Resource resource, @Nullable Forecast forecast) {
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

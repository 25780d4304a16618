package sadvise.render.text;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.query.HostStatus;
import sadvise.query.WatchStatus;

/** A host's figures, for people. */
public final class StatusText {
    private StatusText() {}

    public static String of(HostStatus status, Instant now) {
        Instant synced = status.synced();
        TextTable table = new TextTable(0, "ll");
        table.row(
                "host",
                (status.service() ? "the site's service" : "your own") + ", version " + status.version() + ", started "
                        + ago(status.started(), now)
                        + (status.service() ? "" : "; figures from " + ago(status.at(), now)));
        table.row(
                "accounting",
                (synced == null ? "not read yet" : "read up to " + ago(synced, now)) + "; "
                        + Plural.of(status.sacctCalls(), "sacct call")
                        + (status.jobsHidden() ? "; STOPPED, because PrivateData hides other users' jobs" : ""));
        table.row(
                "store",
                status.store()
                        + (status.storeProblem().isEmpty()
                                ? ""
                                : "; FAILING with " + Plural.of(status.unwritten(), "record") + " waiting: "
                                        + status.storeProblem()));
        if (status.service() && status.audit().storeWasJustLost(now)) {
            table.row(
                    "audit",
                    "LOST: the store was found damaged or emptied "
                            + ago(Objects.requireNonNull(status.audit().storeLostAt()), now)
                            + "; overrides were put back, and earlier audit entries are gone");
        }
        status.configProblems().forEach(problem -> table.row("config", "INVALID: " + problem));
        if (status.service()) {
            table.row(
                    "limits",
                    Plural.of(status.audit().unenforced(), "time") + " unenforced"
                            + (status.audit().checkProblem().isEmpty()
                                    ? ""
                                    : "; FAILING to check accepted jobs: "
                                            + status.audit().checkProblem()));
            table.row(
                    "guard",
                    "time " + status.guard().time().describe() + "; memory "
                            + status.guard().memory().describe());
            WatchStatus watch = status.watch();
            table.row(
                    "watch",
                    "jobs " + watch.jobs().describe()
                            + (watch.running() == 0 || !watch.jobs().works()
                                    ? ""
                                    : ", with figures for " + watch.sampled() + " of " + watch.running())
                            + "; login node " + watch.login().describe());
            table.row("mail", status.mail().describe());
        }
        table.row(
                "submissions",
                status.submissions() + ", of which " + status.advised() + " advised, " + status.changed()
                        + " changed and " + status.refused() + " refused");
        table.row(
                "latency",
                status.answers() == 0
                        ? "no answers yet"
                        : "half within " + millis(status.percentileMillis(0.5)) + ", 99% within "
                                + millis(status.percentileMillis(0.99)));
        table.row("missed", Plural.of(status.late(), "deadline") + "; " + Plural.of(status.faults(), "fault"));
        return table.toString();
    }

    private static String ago(Instant then, Instant now) {
        Duration age = Duration.between(then, now);
        return (age.toSeconds() < 120 ? Math.max(0, age.toSeconds()) + " s" : Durations.format(age)) + " ago";
    }

    private static String millis(double bound) {
        return Double.isInfinite(bound) ? "more than 2 s" : PrometheusText.plain(bound) + " ms";
    }
}

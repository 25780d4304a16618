package sadvise.render.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.query.HostStatus;
import sadvise.system.terminal.Escapes;

/** A host's figures, for people and for Prometheus. */
public final class StatusText {
    private StatusText() {}

    public static String forPeople(HostStatus status, Instant now) {
        Instant synced = status.synced();
        StringBuilder text = new StringBuilder();
        line(
                text,
                "host",
                (status.service() ? "the site's service" : "your own") + ", version " + status.version() + ", started "
                        + ago(status.started(), now)
                        + (status.service() ? "" : "; figures from " + ago(status.at(), now)));
        line(
                text,
                "accounting",
                (synced == null ? "not read yet" : "read up to " + ago(synced, now)) + "; "
                        + Plural.of(status.sacctCalls(), "sacct call")
                        + (status.jobsHidden() ? "; STOPPED, because PrivateData hides other users' jobs" : ""));
        line(
                text,
                "store",
                status.store()
                        + (status.storeProblem().isEmpty()
                                ? ""
                                : "; FAILING with " + Plural.of(status.unwritten(), "record") + " waiting: "
                                        + status.storeProblem()));
        status.configProblems().forEach(problem -> line(text, "config", "INVALID: " + problem));
        line(
                text,
                "submissions",
                status.submissions() + ", of which " + status.advised() + " advised, " + status.changed()
                        + " changed and " + status.refused() + " refused");
        line(
                text,
                "latency",
                status.answers() == 0
                        ? "no answers yet"
                        : "half within " + millis(status.percentileMillis(0.5)) + ", 99% within "
                                + millis(status.percentileMillis(0.99)));
        line(text, "missed", Plural.of(status.late(), "deadline") + "; " + Plural.of(status.faults(), "fault"));
        return text.toString();
    }

    public static String forPrometheus(HostStatus status, Instant now) {
        Instant synced = status.synced();
        StringBuilder text = new StringBuilder(upForPrometheus(true));
        metric(
                text,
                "start_time_seconds",
                "gauge",
                "When the host started.",
                status.started().getEpochSecond());
        if (synced != null) {
            metric(
                    text,
                    "sync_age_seconds",
                    "gauge",
                    "How long ago accounting was last read.",
                    Math.max(0, Duration.between(synced, now).toSeconds()));
        }
        metric(
                text,
                "jobs_hidden",
                "gauge",
                "Whether PrivateData hides jobs from the service.",
                status.jobsHidden() ? 1 : 0);
        metric(
                text,
                "store_up",
                "gauge",
                "Whether the store works.",
                status.storeProblem().isEmpty() ? 1 : 0);
        metric(text, "store_unwritten", "gauge", "Records waiting to be written.", status.unwritten());
        metric(
                text,
                "config_valid",
                "gauge",
                "Whether the site config is valid.",
                status.configProblems().isEmpty() ? 1 : 0);
        metric(text, "users_in_memory", "gauge", "Users whose history is loaded.", status.usersInMemory());
        metric(text, "submissions_total", "counter", "Submissions answered.", status.submissions());
        metric(text, "advised_total", "counter", "Submissions with a finding.", status.advised());
        metric(text, "changed_total", "counter", "Submissions changed without asking.", status.changed());
        metric(text, "refused_total", "counter", "Submissions refused.", status.refused());
        metric(text, "missed_deadlines_total", "counter", "Answers that came too late.", status.late());
        metric(text, "faults_total", "counter", "Calls that failed.", status.faults());
        metric(text, "sacct_calls_total", "counter", "Reads of accounting.", status.sacctCalls());
        text.append(
                "# HELP sadvise_answer_seconds The time that the advisor took over one call.\n# TYPE sadvise_answer_seconds histogram\n");
        long seen = 0;
        for (int i = 0; i < status.latency().size(); i++) {
            seen += status.latency().get(i);
            text.append("sadvise_answer_seconds_bucket{le=\""
                    + (i < HostStatus.BOUNDS_MS.size() ? plain(HostStatus.BOUNDS_MS.get(i) / 1000) : "+Inf") + "\"} "
                    + seen
                    + "\n");
        }
        return text + "sadvise_answer_seconds_sum " + plain(status.latencySum().toNanos() / 1e9)
                + "\nsadvise_answer_seconds_count " + seen + "\n";
    }

    public static String upForPrometheus(boolean up) {
        StringBuilder text = new StringBuilder();
        metric(text, "up", "gauge", "Whether the host gave its figures.", up ? 1 : 0);
        return text.toString();
    }

    private static void line(StringBuilder text, String label, String value) {
        text.append(String.format("%-12s %s%n", label, Escapes.text(value)));
    }

    private static void metric(StringBuilder text, String name, String type, String help, long value) {
        text.append("# HELP sadvise_" + name + " " + help + "\n# TYPE sadvise_" + name + " " + type + "\nsadvise_"
                + name + " " + value + "\n");
    }

    private static String ago(Instant then, Instant now) {
        Duration age = Duration.between(then, now);
        return (age.toSeconds() < 120 ? Math.max(0, age.toSeconds()) + " s" : Durations.format(age)) + " ago";
    }

    private static String millis(double bound) {
        return Double.isInfinite(bound) ? "more than 2 s" : plain(bound) + " ms";
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}

package sadvise.render.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.query.AuditStatus;
import sadvise.query.HostStatus;

/** A host's figures, for people and for Prometheus. */
public final class StatusText {
    private StatusText() {}

    public static String forPeople(HostStatus status, Instant now) {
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

    public static String forPrometheus(HostStatus status, Instant now) {
        Instant synced = status.synced();
        StringBuilder text = new StringBuilder(upForPrometheus(true));
        text.append(metric(
                "start_time_seconds", "When the host started.", status.started().getEpochSecond()));
        if (synced != null) {
            long age = Math.max(0, Duration.between(synced, now).toSeconds());
            text.append(metric("sync_age_seconds", "How long ago accounting was last read.", age));
        }
        text.append(flag("jobs_hidden", "Whether PrivateData hides jobs from the service.", status.jobsHidden()))
                .append(flag(
                        "store_up",
                        "Whether the store works.",
                        status.storeProblem().isEmpty()))
                .append(metric("store_unwritten", "Records waiting to be written.", status.unwritten()))
                .append(flag(
                        "config_valid",
                        "Whether the site config is valid.",
                        status.configProblems().isEmpty()))
                .append(flag(
                        "time_guard_up",
                        "Whether the time guard is on and works.",
                        status.service() && status.guard().time().works()))
                .append(flag(
                        "memory_guard_up",
                        "Whether the memory guard is on and works.",
                        status.service() && status.guard().memory().works()))
                .append(metric("users_in_memory", "Users whose history is loaded.", status.usersInMemory()))
                .append(metric("submissions_total", "Submissions answered.", status.submissions()))
                .append(metric("advised_total", "Submissions with a finding.", status.advised()))
                .append(metric("changed_total", "Submissions changed without asking.", status.changed()))
                .append(metric("refused_total", "Submissions refused.", status.refused()))
                .append(metric("missed_deadlines_total", "Answers that came too late.", status.late()))
                .append(metric("faults_total", "Calls that failed.", status.faults()))
                .append(metric("sacct_calls_total", "Reads of accounting.", status.sacctCalls()));
        if (status.service()) {
            AuditStatus audit = status.audit();
            text.append(metric(
                            "unenforced_total",
                            "Audit entries for a limit that was not applied to a job.",
                            audit.unenforced()))
                    .append(flag(
                            "limit_check_up",
                            "Whether accepted jobs are checked against the limits.",
                            audit.checkProblem().isEmpty()))
                    .append(flag(
                            "store_lost",
                            "Whether the store was found damaged or emptied within a day.",
                            audit.storeWasJustLost(now)));
        }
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
        return flag("up", "Whether the host gave its figures.", up);
    }

    private static String flag(String name, String help, boolean value) {
        return metric(name, help, value ? 1 : 0);
    }

    /** By Prometheus's convention, the name of a counter ends in {@code _total}. */
    private static String metric(String name, String help, long value) {
        String type = name.endsWith("_total") ? "counter" : "gauge";
        return "# HELP sadvise_%1$s %2$s\n# TYPE sadvise_%1$s %3$s\nsadvise_%1$s %4$s\n"
                .formatted(name, help, type, value);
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

package sadvise.render.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import sadvise.policy.AuditEvent.Kind;
import sadvise.query.AuditStatus;
import sadvise.query.HostStatus;
import sadvise.query.MailStatus;
import sadvise.query.SiteFigures;
import sadvise.query.WatchStatus;
import sadvise.rule.RuleNames;
import sadvise.store.AuditTotals;

/**
 * A host's figures in Prometheus's text format. Those named {@code sadvise_site_} are the same on all login nodes that
 * share a store. A counter is there at zero before its first event, which {@code increase} would otherwise miss.
 */
public final class PrometheusText {
    private static final List<Kind> OF_LIMITS = List.of(
            Kind.WARNED, Kind.UNSHOWN, Kind.CAPPED, Kind.REFUSED, Kind.OVERRIDDEN, Kind.UNENFORCED, Kind.RAISED);

    private final StringBuilder text = new StringBuilder();
    private String name = "";

    private PrometheusText() {}

    /** All that is known of a host that does not answer. */
    public static String down(Instant now) {
        return new PrometheusText().up(false, now).text.toString();
    }

    public static String of(HostStatus status, Instant now) {
        PrometheusText metrics = new PrometheusText().up(true, now);
        metrics.host(status, now);
        metrics.latency(status);
        if (status.service()) {
            metrics.audit(status.audit(), now);
            metrics.mail(status.mail(), now);
        }
        SiteFigures site = status.site();
        if (site != null) {
            metrics.auditTotals(site);
            if (site.week() != null) {
                metrics.week(site.week());
            }
        }
        return metrics.text.toString();
    }

    private PrometheusText up(boolean up, Instant now) {
        flag("up", "Whether the host gave its figures.", up);
        return metric("status_time_seconds", "When these figures were asked for.")
                .value(now.getEpochSecond());
    }

    private void host(HostStatus status, Instant now) {
        metric("start_time_seconds", "When the host started.")
                .value(status.started().getEpochSecond());
        Instant synced = status.synced();
        if (synced != null) {
            metric("sync_age_seconds", "How long ago accounting was last read.").value(age(synced, now));
        }
        flag("jobs_hidden", "Whether PrivateData hides jobs from the service.", status.jobsHidden());
        flag("store_up", "Whether the store works.", status.storeProblem().isEmpty());
        metric("store_unwritten", "Records waiting to be written.").value(status.unwritten());
        flag(
                "config_valid",
                "Whether the site config is valid.",
                status.configProblems().isEmpty());
        boolean service = status.service();
        flag(
                "time_guard_enabled",
                "Whether the time guard is on.",
                service && status.guard().time().on());
        flag(
                "time_guard_up",
                "Whether the time guard is on and works.",
                service && status.guard().time().works());
        flag(
                "memory_guard_enabled",
                "Whether the memory guard is on.",
                service && status.guard().memory().on());
        flag(
                "memory_guard_up",
                "Whether the memory guard is on and works.",
                service && status.guard().memory().works());
        WatchStatus watch = status.watch();
        flag("watch_failing", "Whether a watch that is on does not work.", watch.isFailing());
        metric("watched_jobs", "Running jobs that this service watches.").value(watch.running());
        metric("watched_jobs_measured", "Those that had figures when last sampled.")
                .value(watch.sampled());
        metric("users_in_memory", "Users whose history is loaded.").value(status.usersInMemory());
        metric("submissions_total", "Submissions answered.").value(status.submissions());
        metric("advised_total", "Submissions with a finding.").value(status.advised());
        metric("changed_total", "Submissions changed without asking.").value(status.changed());
        metric("refused_total", "Submissions refused.").value(status.refused());
        metric("missed_deadlines_total", "Answers that came too late.").value(status.late());
        metric("faults_total", "Calls that failed.").value(status.faults());
        metric("sacct_calls_total", "Reads of accounting.").value(status.sacctCalls());
        metric("findings_total", "Submissions on which a rule had a finding.");
        Set<String> rules = new TreeSet<>(RuleNames.ALL);
        rules.addAll(status.findings().keySet());
        rules.forEach(rule -> value(status.findings().getOrDefault(rule, 0L), label("rule", rule)));
    }

    private void latency(HostStatus status) {
        family("answer_seconds", "The time that the advisor took over one call.", "histogram");
        String histogram = name;
        name = histogram + "_bucket";
        long seen = 0;
        for (int i = 0; i < status.latency().size(); i++) {
            seen += status.latency().get(i);
            value(
                    seen,
                    label("le", i < HostStatus.BOUNDS_MS.size() ? plain(HostStatus.BOUNDS_MS.get(i) / 1000) : "+Inf"));
        }
        name = histogram + "_sum";
        value(status.latencySum().toNanos() / 1e9);
        name = histogram + "_count";
        value(seen);
    }

    private void audit(AuditStatus audit, Instant now) {
        metric("unenforced_total", "Audit entries for a limit that was not applied to a job.")
                .value(audit.unenforced());
        flag(
                "limit_check_up",
                "Whether accepted jobs are checked against the limits.",
                audit.checkProblem().isEmpty());
        flag("store_lost", "Whether the store was found damaged or emptied within a day.", audit.storeWasJustLost(now));
    }

    private void mail(MailStatus mail, Instant now) {
        flag("mail_enabled", "Whether mail is on.", mail.on());
        flag("mail_up", "Whether mail is on and works.", mail.on() && !mail.isFailing());
        if (mail.on()) {
            metric("mail_sent_total", "Mails that the mail system took.")
                    .value(mail.urgentSent(), label("kind", "urgent"))
                    .value(mail.digestsSent(), label("kind", "digest"));
            metric("mail_failures_total", "Attempts to send a mail that failed.")
                    .value(mail.failures());
            metric("site_mail_users", "Users for whom mail waits, by whether their address was refused.")
                    .value(mail.backlog().waiting(), label("state", "waiting"))
                    .value(mail.backlog().refused(), label("state", "refused"));
            Instant oldest = mail.backlog().oldest();
            metric("site_mail_wait_seconds", "The age of the oldest mail that waits, refused addresses aside.")
                    .value(oldest == null ? 0 : age(oldest, now));
        }
    }

    private void auditTotals(SiteFigures site) {
        metric("site_limit_events_total", "What each limit did to jobs.");
        for (String limit : site.limits()) {
            for (Kind kind : OF_LIMITS) {
                value(entries(site, kind, limit::equals), label("limit", limit), label("event", kind.label()));
            }
        }
        metric("site_jobs_rescued_total", "Jobs that a cut would have killed, and that the guard saved.");
        for (String resource : List.of("time", "memory")) {
            value(entries(site, Kind.RESCUED, (resource + "-guard")::equals), label("resource", resource));
        }
        metric("site_watch_warnings_total", "Warnings of running jobs and of work on login nodes.");
        for (String topic : List.of("idle-gpus", "idle-nodes", "idle-interactive", "low-memory", "login-node")) {
            value(entries(site, Kind.ALERTED, topic::equals), label("topic", topic));
        }
        metric("site_audit_events_total", "Audit entries of each kind.");
        for (Kind kind : Kind.values()) {
            value(entries(site, kind, any -> true), label("event", kind.label()));
        }
    }

    private void week(SiteFigures.Week week) {
        metric("site_week_time_seconds", "When the figures of the last seven days were worked out.")
                .value(week.at().getEpochSecond());
        metric("site_week_held_seconds", "What the measured jobs of seven days held, in CPU-, GiB- or GPU-seconds.");
        week.hours().forEach(row -> value(Math.round(row.held() * 3600), labels(row)));
        metric("site_week_unused_seconds", "The part of that which they did not use.");
        week.hours().forEach(row -> value(Math.round(row.unused() * 3600), labels(row)));
        metric("site_week_advice", "What became of the advice of seven days.")
                .value(week.applied(), label("outcome", "applied"))
                .value(week.followed(), label("outcome", "followed"))
                .value(week.ignored(), label("outcome", "ignored"))
                .value(week.open(), label("outcome", "open"));
        metric("site_week_jobs_killed_by_cuts", "Jobs that died of a cut in seven days.")
                .value(week.killedByCuts());
    }

    private static long entries(SiteFigures site, Kind kind, Predicate<String> limit) {
        return site.audit().stream()
                .filter(total -> total.kind().equals(kind.name()) && limit.test(total.limit()))
                .mapToLong(AuditTotals.Total::entries)
                .sum();
    }

    private void flag(String shortName, String help, boolean value) {
        metric(shortName, help).value(value ? 1 : 0);
    }

    /** Starts a metric, to which values are then added. By convention, the name of a counter ends in {@code _total}. */
    private PrometheusText metric(String shortName, String help) {
        family(shortName, help, shortName.endsWith("_total") ? "counter" : "gauge");
        return this;
    }

    private void family(String shortName, String help, String type) {
        name = "sadvise_" + shortName;
        text.append(String.format(Locale.ROOT, "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n", name, help, type));
    }

    private PrometheusText value(Number value, String... labels) {
        text.append(name)
                .append(labels.length == 0 ? "" : "{" + String.join(",", labels) + "}")
                .append(' ')
                .append(plain(value.doubleValue()))
                .append('\n');
        return this;
    }

    private static String[] labels(SiteFigures.PartitionHours row) {
        return new String[] {label("partition", row.partition()), label("resource", row.resource())};
    }

    private static String label(String key, String value) {
        return key + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }

    private static long age(Instant then, Instant now) {
        return Math.max(0, Duration.between(then, now).toSeconds());
    }

    static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}

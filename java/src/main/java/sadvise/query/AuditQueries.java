package sadvise.query;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.LimitMeasure;
import sadvise.policy.LimitOverride;
import sadvise.policy.MeasuredAmount;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.settings.NearestWord;
import sadvise.store.AuditTables;
import sadvise.store.Store;

/** Queries about the audit log and overrides. */
public final class AuditQueries {
    /** The most entries in one answer. */
    public static final int PAGE = 250;

    private AuditQueries() {}

    /** Entries of the audit log, oldest first. */
    public record Page(List<AuditEvent> events) {}

    /** Overrides that have not expired. */
    public record OverrideList(List<LimitOverride> waivers) {}

    /** One page of the audit log, for one user, or everyone when that is empty. */
    public record Events(String user, Instant since, boolean warningsToo, int skip) implements Query<Page> {
        @Override
        public Page answer(QueryContext context) throws InputException {
            context.requireAdmin("read the audit log");
            return new Page(context.read(AuditTables.events(user, since, warningsToo, skip, PAGE)));
        }
    }

    /** Checks the jobs that Slurm has accepted against the limits, now. */
    public record CheckJobs() implements Query<Boolean> {
        @Override
        public Boolean answer(QueryContext context) throws InputException {
            context.requireAdmin("check jobs against the limits");
            Objects.requireNonNull(context.host()).checkLimits();
            return true;
        }
    }

    /** The entries of the caps on one of the caller's jobs. Until they have its id, they are found by name and time. */
    public record OwnCaps(String jobId, String name, Instant submit) implements Query<Page> {
        @Override
        public Page answer(QueryContext context) throws InputException {
            List<AuditEvent> caps = context.read(AuditTables.caps(
                    context.user(), submit.minus(Duration.ofMinutes(10)), submit.plus(Duration.ofMinutes(1))));
            return new Page(caps.stream()
                    .filter(cap -> cap.jobId().isEmpty()
                            ? cap.job().equals(AuditEvent.bounded(name))
                                    && Math.abs(cap.at().getEpochSecond() - submit.getEpochSecond()) <= 1
                            : cap.jobId().equals(jobId))
                    .limit(PAGE)
                    .toList());
        }
    }

    /** Everyone's overrides for an admin, and their own for anyone else. */
    public record Overrides() implements Query<OverrideList> {
        @Override
        public OverrideList answer(QueryContext context) throws InputException {
            return new OverrideList(context.read(AuditTables.overrides(
                    context.admin() ? "" : context.user(), context.clock().instant())));
        }
    }

    /** What admins have granted, to users and to accounts. */
    public record Grants() implements Query<OverrideList> {
        @Override
        public OverrideList answer(QueryContext context) throws InputException {
            context.requireAdmin("list everyone's grants");
            return new OverrideList(new Overrides()
                    .answer(context).waivers().stream()
                            .filter(LimitOverride::isGrant)
                            .toList());
        }
    }

    /** The caller's own warnings and overrides, and the grants to accounts without their reasons. */
    public record OwnLimitRecord() implements Query<UserLimitRecord> {
        @Override
        public UserLimitRecord answer(QueryContext context) throws InputException {
            Instant now = context.clock().instant();
            UserLimitRecord stored = context.read(AuditTables.limitRecord(
                    context.user(), now.minus(context.site().policy().longestEscalationWindow()), now));
            return new UserLimitRecord(
                    stored.warnings(),
                    stored.overrides().stream()
                            .map(each -> each.account() == null ? each : each.withReason(""))
                            .toList());
        }
    }

    /**
     * Lets all jobs of a user or an account exceed a limit for a time.
     *
     * @param length null for the limit's usual time
     * @param upTo empty for no bound
     */
    public record Grant(
            String user,
            String limit,
            String reason,
            @Nullable Duration length,
            List<MeasuredAmount> upTo) implements Query<LimitOverride> {
        @Override
        public LimitOverride answer(QueryContext context) throws InputException {
            context.requireAdmin("grant an override");
            List<Limit> limits = context.site().policy().limits();
            Limit named = limits.stream()
                    .filter(each -> each.name().equals(limit))
                    .findFirst()
                    .orElseThrow(() -> new InputException("there is no limit \"" + limit + "\""
                            + NearestWord.hint(
                                    limit, limits.stream().map(Limit::name).toList())));
            if (reason.strip().length() < Policy.SHORTEST_REASON || reason.length() > Policy.LONGEST_REASON) {
                throw new InputException(
                        "a reason has from " + Policy.SHORTEST_REASON + " to " + Policy.LONGEST_REASON + " characters");
            }
            for (MeasuredAmount size : upTo) {
                if (!named.bounds(size.measure())) {
                    throw new InputException("the limit \"" + limit + "\" does not bound "
                            + size.measure().key() + "; it bounds "
                            + Stream.of(LimitMeasure.values())
                                    .filter(named::bounds)
                                    .map(LimitMeasure::key)
                                    .reduce((a, b) -> a + ", " + b)
                                    .orElse("no size"));
                }
            }
            Instant now = context.clock().instant();
            LimitOverride override = new LimitOverride(
                    user,
                    limit,
                    "",
                    "",
                    upTo,
                    reason,
                    context.user(),
                    now,
                    now.plus(length != null ? length : named.overrideFor()));
            record(
                    context,
                    AuditTables.add(override),
                    AuditEvent.withoutJob(
                            now,
                            user,
                            AuditEvent.Kind.GRANTED,
                            limit,
                            "by " + context.user() + ", until "
                                    + override.expires().truncatedTo(ChronoUnit.SECONDS)
                                    + (upTo.isEmpty() ? "" : ", up to " + override.describeSizes()),
                            reason));
            return override;
        }
    }

    /** Ends a user's overrides of a limit, and says how many there were. */
    public record Revoke(String user, String limit) implements Query<Long> {
        @Override
        public Long answer(QueryContext context) throws InputException {
            context.requireAdmin("revoke an override");
            long count = new Overrides()
                    .answer(context).waivers().stream()
                            .filter(override -> override.user().equals(user)
                                    && override.limit().equals(limit))
                            .count();
            if (count > 0) {
                record(
                        context,
                        AuditTables.revoke(user, limit),
                        AuditEvent.withoutJob(
                                context.clock().instant(),
                                user,
                                AuditEvent.Kind.REVOKED,
                                limit,
                                "by " + context.user(),
                                ""));
            }
            return count;
        }
    }

    private static void record(QueryContext context, Store.Write change, AuditEvent event) throws InputException {
        context.write(sql -> {
            change.run(sql);
            AuditTables.add(event).run(sql);
        });
        RunningHost host = context.host();
        if (host != null) {
            host.backUpOverrides();
        }
    }
}

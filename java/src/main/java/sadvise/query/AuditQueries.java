package sadvise.query;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.LimitOverride;
import sadvise.policy.Policy;
import sadvise.policy.UserLimitRecord;
import sadvise.settings.NearestWord;
import sadvise.store.AuditTables;
import sadvise.store.Store;

/** Questions about the audit log and overrides. */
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
        public Class<Page> answerType() {
            return Page.class;
        }

        @Override
        public Page answer(QueryContext visit) throws InputException {
            visit.requireAdmin("read the audit log");
            return new Page(visit.read(AuditTables.events(user, since, warningsToo, skip, PAGE)));
        }
    }

    /** Everyone's overrides for an admin, and their own for anyone else. */
    public record Overrides() implements Query<OverrideList> {
        @Override
        public Class<OverrideList> answerType() {
            return OverrideList.class;
        }

        @Override
        public OverrideList answer(QueryContext visit) throws InputException {
            return new OverrideList(visit.read(AuditTables.overrides(
                    visit.admin() ? "" : visit.user(), visit.clock().instant())));
        }
    }

    /** The caller's own warnings and overrides. */
    public record OwnLimitRecord() implements Query<UserLimitRecord> {
        @Override
        public Class<UserLimitRecord> answerType() {
            return UserLimitRecord.class;
        }

        @Override
        public UserLimitRecord answer(QueryContext visit) throws InputException {
            Instant now = visit.clock().instant();
            return visit.read(AuditTables.limitRecord(
                    visit.user(), now.minus(visit.site().policy().longestEscalationWindow()), now));
        }
    }

    /** Lets all of a user's jobs pass a limit for a time; for the limit's usual time when that is null. */
    public record Grant(
            String user,
            String limit,
            String reason,
            @Nullable Duration length) implements Query<LimitOverride> {
        @Override
        public Class<LimitOverride> answerType() {
            return LimitOverride.class;
        }

        @Override
        public LimitOverride answer(QueryContext visit) throws InputException {
            visit.requireAdmin("grant an override");
            List<Limit> limits = visit.site().policy().limits();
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
            Instant now = visit.clock().instant();
            LimitOverride waiver = new LimitOverride(
                    user,
                    limit,
                    "",
                    "",
                    List.of(),
                    reason,
                    visit.user(),
                    now,
                    now.plus(length != null ? length : named.overrideFor()));
            record(
                    visit,
                    AuditTables.add(waiver),
                    new AuditEvent(
                            now,
                            user,
                            AuditEvent.Kind.GRANTED,
                            limit,
                            "",
                            "by " + visit.user() + ", until " + waiver.expires().truncatedTo(ChronoUnit.SECONDS),
                            reason));
            return waiver;
        }
    }

    /** Ends a user's overrides of a limit, and says how many there were. */
    public record Revoke(String user, String limit) implements Query<Long> {
        @Override
        public Class<Long> answerType() {
            return Long.class;
        }

        @Override
        public Long answer(QueryContext visit) throws InputException {
            visit.requireAdmin("revoke an override");
            long count = new Overrides()
                    .answer(visit).waivers().stream()
                            .filter(waiver ->
                                    waiver.user().equals(user) && waiver.limit().equals(limit))
                            .count();
            if (count > 0) {
                record(
                        visit,
                        AuditTables.revoke(user, limit),
                        new AuditEvent(
                                visit.clock().instant(),
                                user,
                                AuditEvent.Kind.REVOKED,
                                limit,
                                "",
                                "by " + visit.user(),
                                ""));
            }
            return count;
        }
    }

    private static void record(QueryContext visit, Store.Write change, AuditEvent event) throws InputException {
        visit.write(sql -> {
            change.run(sql);
            AuditTables.add(event).run(sql);
        });
    }
}

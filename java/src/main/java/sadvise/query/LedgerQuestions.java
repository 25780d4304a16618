package sadvise.query;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.config.NearestWord;
import sadvise.job.InputException;
import sadvise.policy.AuditEvent;
import sadvise.policy.Limit;
import sadvise.policy.Policy;
import sadvise.policy.Standing;
import sadvise.policy.Waiver;
import sadvise.store.Ledger;
import sadvise.store.Store;

/** Questions about the audit log and overrides. */
public final class LedgerQuestions {
    /** The most entries in one answer. */
    public static final int PAGE = 250;

    private LedgerQuestions() {}

    /** Entries of the audit log, oldest first. */
    public record Page(List<AuditEvent> events) {}

    /** Overrides that have not expired. */
    public record Live(List<Waiver> waivers) {}

    /** One page of the audit log, for one user, or everyone when that is empty. */
    public record Events(String user, Instant since, boolean warningsToo, int skip) implements Question<Page> {
        @Override
        public Class<Page> answerType() {
            return Page.class;
        }

        @Override
        public Page answer(Visit visit) throws InputException {
            visit.requireAdmin("read the audit log");
            return new Page(visit.read(Ledger.events(user, since, warningsToo, skip, PAGE)));
        }
    }

    /** Everyone's overrides for an admin, and their own for anyone else. */
    public record Waivers() implements Question<Live> {
        @Override
        public Class<Live> answerType() {
            return Live.class;
        }

        @Override
        public Live answer(Visit visit) throws InputException {
            return new Live(visit.read(Ledger.waivers(
                    visit.admin() ? "" : visit.user(), visit.clock().instant())));
        }
    }

    /** The caller's own warnings and overrides. */
    public record OwnStanding() implements Question<Standing> {
        @Override
        public Class<Standing> answerType() {
            return Standing.class;
        }

        @Override
        public Standing answer(Visit visit) throws InputException {
            Instant now = visit.clock().instant();
            return visit.read(Ledger.standing(
                    visit.user(), now.minus(visit.site().policy().memory()), now));
        }
    }

    /** Lets all of a user's jobs pass a limit for a time; for the limit's usual time when that is null. */
    public record Grant(
            String user,
            String limit,
            String reason,
            @Nullable Duration length) implements Question<Waiver> {
        @Override
        public Class<Waiver> answerType() {
            return Waiver.class;
        }

        @Override
        public Waiver answer(Visit visit) throws InputException {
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
            Waiver waiver = new Waiver(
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
                    Ledger.add(waiver),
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
    public record Revoke(String user, String limit) implements Question<Long> {
        @Override
        public Class<Long> answerType() {
            return Long.class;
        }

        @Override
        public Long answer(Visit visit) throws InputException {
            visit.requireAdmin("revoke an override");
            long count = new Waivers()
                    .answer(visit).waivers().stream()
                            .filter(waiver ->
                                    waiver.user().equals(user) && waiver.limit().equals(limit))
                            .count();
            if (count > 0) {
                record(
                        visit,
                        Ledger.revoke(user, limit),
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

    private static void record(Visit visit, Store.Write change, AuditEvent event) throws InputException {
        visit.write(sql -> {
            change.run(sql);
            Ledger.add(event).run(sql);
        });
    }
}

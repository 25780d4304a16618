package sadvise.cli.admin;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.policy.LimitMeasure;
import sadvise.policy.LimitOverride;
import sadvise.policy.MeasuredAmount;
import sadvise.query.AuditQueries;
import sadvise.render.text.AuditText;
import sadvise.scheduler.slurm.Associations;
import sadvise.settings.NearestWord;
import sadvise.system.NameService;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "override",
        description = "List overrides of the site's limits: your own, or everyone's for an admin.",
        subcommands = {OverrideCommand.Grant.class, OverrideCommand.Revoke.class},
        footer = {
            "  sadvise override",
            "  sadvise override grant u1042 wide-arrays --for 14d --reason \"thesis runs\"",
            "  sadvise override grant account:physics big-memory --up-to mem=512G --reason \"survey\"",
            "  sadvise override revoke u1042 wide-arrays"
        })
public final class OverrideCommand extends Subcommand {
    @Override
    protected int run(CommandSession session) throws InputException {
        session.requireService("an override");
        List<LimitOverride> overrides =
                new ArrayList<>(session.ask(new AuditQueries.Overrides()).waivers());
        List<LimitOverride> ofAccounts = session.ask(new AuditQueries.OwnLimitRecord()).overrides().stream()
                .filter(each -> each.account() != null)
                .toList();
        // An admin's list has them already.
        if (!ofAccounts.isEmpty() && overrides.stream().allMatch(each -> each.account() == null)) {
            Set<String> own = Associations.fetch(
                            session.slurm(), session.terminal().userName())
                    .accounts();
            ofAccounts.stream().filter(each -> own.contains(each.account())).forEach(overrides::add);
        }
        print(overrides, session.terminal());
        return OK;
    }

    /** Slurm folds the case of an account's name. */
    private static String folded(String holder) {
        return holder.startsWith(LimitOverride.ACCOUNT_PREFIX) ? holder.toLowerCase(Locale.ROOT) : holder;
    }

    private static void print(List<LimitOverride> overrides, Terminal terminal) {
        terminal.out().print(AuditText.overrides(overrides, terminal.clock(), terminal.style()));
    }

    @Command(
            name = "grant",
            description = "Let all jobs of a user or an account exceed a limit for a time. For admins.")
    static final class Grant extends Subcommand {
        @Parameters(index = "0", paramLabel = "USER", description = "Whose jobs: a user, or account:NAME.")
        String user = "";

        @Parameters(index = "1", paramLabel = "LIMIT", description = "The limit's name.")
        String limit = "";

        @Option(
                names = "--reason",
                required = true,
                paramLabel = "TEXT",
                description = "Why; it goes in the audit log.")
        String reason = "";

        @Option(
                names = "--for",
                paramLabel = "TIME",
                description = "How long, such as 14d. The default is the limit's override_for.")
        String length = "";

        @Option(
                names = "--up-to",
                paramLabel = "KEY=SIZE",
                split = ",",
                description =
                        "The most that it allows, such as mem=64G,cpus=32. Each KEY is one of the limit's max_ keys. The default is no bound.")
        Map<String, String> upTo = new LinkedHashMap<>();

        @Override
        protected int run(CommandSession session) throws InputException {
            session.requireService("an override");
            LimitOverride granted = session.ask(new AuditQueries.Grant(
                    holder(session),
                    limit,
                    reason,
                    length.isEmpty() ? null : LocalTimes.length("--for", length),
                    sizes()));
            print(List.of(granted), session.terminal());
            return OK;
        }

        private String holder(CommandSession session) throws InputException {
            if (!user.startsWith(LimitOverride.ACCOUNT_PREFIX)) {
                return NameService.user(user).name();
            }
            String account = folded(user).substring(LimitOverride.ACCOUNT_PREFIX.length());
            List<String> known = Associations.allAccounts(session.slurm());
            if (account.isEmpty() || (!known.isEmpty() && !known.contains(account))) {
                throw new InputException(
                        "the cluster has no account \"" + account + "\"" + NearestWord.hint(account, known));
            }
            return folded(user);
        }

        private List<MeasuredAmount> sizes() throws InputException {
            List<String> keys =
                    Stream.of(LimitMeasure.values()).map(LimitMeasure::key).toList();
            List<MeasuredAmount> sizes = new ArrayList<>();
            for (Map.Entry<String, String> size : upTo.entrySet()) {
                int index = keys.indexOf(size.getKey().replaceFirst("^max_", ""));
                if (index < 0) {
                    throw new InputException(
                            "--up-to has no key \"" + size.getKey() + "\"; the keys are " + String.join(", ", keys));
                }
                LimitMeasure measure = List.of(LimitMeasure.values()).get(index);
                try {
                    sizes.add(new MeasuredAmount(measure, measure.parse(size.getValue())));
                } catch (IllegalArgumentException e) {
                    throw new InputException("--up-to " + size.getKey() + " " + e.getMessage(), e);
                }
            }
            return sizes;
        }
    }

    @Command(name = "revoke", description = "End a user's overrides of a limit. For admins.")
    static final class Revoke extends Subcommand {
        @Parameters(index = "0", paramLabel = "USER", description = "Whose overrides: a user, or account:NAME.")
        String user = "";

        @Parameters(index = "1", paramLabel = "LIMIT", description = "The limit's name.")
        String limit = "";

        @Override
        protected int run(CommandSession session) throws InputException {
            session.requireService("an override");
            long count = session.ask(new AuditQueries.Revoke(folded(user), limit));
            if (count == 0) {
                throw new InputException(user + " has no override of \"" + limit + "\"");
            }
            session.terminal().println("Revoked " + Plural.of(count, "override") + ".");
            return OK;
        }
    }
}

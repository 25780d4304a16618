package sadvise.cli.admin;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.check.SiteConfigChecker;
import sadvise.analysis.replay.PolicyPreview;
import sadvise.cli.Subcommand;
import sadvise.cli.option.SourceOptions;
import sadvise.config.SiteConfig;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.LimitOverride;
import sadvise.policy.Policy;
import sadvise.query.AuditQueries;
import sadvise.render.lua.LuaPolicy;
import sadvise.render.text.PolicyPreviewText;
import sadvise.system.NameService;
import sadvise.system.TextFile;
import sadvise.system.UnixGroup;
import sadvise.system.terminal.Terminal;

@Command(
        name = "policy",
        description = "Check, preview or export a site's soft limits.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {PolicyCommand.Check.class, PolicyCommand.Preview.class, PolicyCommand.Export.class},
        footer = {
            "  sadvise policy check new-site.toml",
            "  sadvise policy preview new-site.toml --since 30d",
            "  sadvise policy export lua > job_submit.lua"
        })
public final class PolicyCommand extends Subcommand {
    private static final String FILE = "A site config. The default is the one in force.";

    @Override
    protected int run(CommandSession session) throws InputException {
        throw new InputException("name one of check, preview and export\nsee: sadvise policy --help");
    }

    private static SiteConfig load(Path file) throws InputException {
        return SiteConfig.parse(
                file.toString(), TextFile.config(file).orElseThrow(() -> new InputException(file + ": no such file")));
    }

    @Command(
            name = "check",
            description = "Validate a site config. Exits 2 if it is invalid, and 1 if it is valid but doubtful.")
    static final class Check extends Subcommand {
        @Parameters(paramLabel = "FILE", arity = "0..1", description = FILE)
        @Nullable
        Path file;

        @Override
        protected int run(CommandSession session) throws InputException {
            Path path = file != null ? file : session.siteFile();
            SiteConfig site = load(path);
            Terminal terminal = session.terminal();
            terminal.println(
                    path + " is valid, with " + Plural.of(site.policy().limits().size(), "limit") + ".");
            for (Limit limit : site.policy().limits()) {
                terminal.out().print(terminal.style().paragraph(summary(limit), 2, 4));
            }
            List<String> warnings = SiteConfigChecker.warnings(site, session);
            warnings.forEach(terminal::note);
            return warnings.isEmpty() ? OK : WARNINGS;
        }

        private static String summary(Limit limit) {
            Limit.Escalation then = limit.escalation();
            return limit.name() + ": " + limit.action().label()
                    + (then == null ? "" : ", then " + then.to().label() + " after " + then.after())
                    + (limit.from() == null ? "" : ", from " + limit.from())
                    + (limit.until() == null ? "" : ", until " + limit.until());
        }
    }

    @Command(
            name = "preview",
            description =
                    "Replay a site config's limits over past jobs, and say who would have been warned or stopped.")
    static final class Preview extends Subcommand {
        @Parameters(paramLabel = "FILE", arity = "0..1", description = FILE)
        @Nullable
        Path file;

        @Option(
                names = "--since",
                paramLabel = "WHEN",
                description = "How far back to ask Slurm: a date, or an age such as 30d (the default).")
        @Nullable
        String since;

        @Mixin
        SourceOptions sources = new SourceOptions();

        @Override
        protected int run(CommandSession session) throws InputException {
            SiteConfig site = load(file != null ? file : session.siteFile());
            Terminal terminal = session.terminal();
            Instant from = sources.start(since, Duration.ofDays(30), terminal.clock());
            PolicyPreview preview = PolicyPreview.of(site, sources.open(session), from);
            terminal.out().print(PolicyPreviewText.of(preview, site.policy(), terminal.style()));
            return OK;
        }
    }

    @Command(
            name = "export",
            description = "Write the limits that need no history as a job_submit.lua, and list those left out.")
    static final class Export extends Subcommand {
        enum Language {
            LUA
        }

        @Parameters(index = "0", paramLabel = "lua", description = "The language.")
        Language language = Language.LUA;

        @Parameters(index = "1", paramLabel = "FILE", arity = "0..1", description = FILE)
        @Nullable
        Path file;

        @Option(
                names = "--cluster",
                paramLabel = "FILE",
                description = "Take the partitions' defaults from a file, instead of asking Slurm.")
        List<Path> clusterFiles = new ArrayList<>();

        @Override
        protected int run(CommandSession session) throws InputException {
            Policy policy = load(file != null ? file : session.siteFile()).policy();
            Map<String, UnixGroup> groups = new HashMap<>();
            for (String name : SiteConfigChecker.namesIn(policy, JobSelector::groups)) {
                NameService.group(name)
                        .ifPresentOrElse(
                                group -> groups.put(name, group),
                                () -> session.terminal()
                                        .note("this machine knows no group \"" + name + "\", so it matches nobody"));
            }
            LuaPolicy lua =
                    LuaPolicy.of(policy, DataSources.live(session, clusterFiles).cluster(), groups, grants(session));
            session.terminal().out().print(lua.text());
            lua.leftOut().forEach(line -> session.terminal().note("left out " + line));
            return OK;
        }

        private static List<LimitOverride> grants(CommandSession session) {
            try {
                return session.hasService()
                        ? session.ask(new AuditQueries.Grants()).waivers()
                        : List.of();
            } catch (InputException e) {
                session.terminal().note("left out the admins' grants: " + e.getMessage());
                return List.of();
            }
        }
    }
}

package sadvise.cli.admin;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sadvise.analysis.replay.PolicyPreview;
import sadvise.cli.Subcommand;
import sadvise.cli.option.SourceOptions;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.config.SiteConfig;
import sadvise.context.ClusterFiles;
import sadvise.context.CommandSession;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.User;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.Policy;
import sadvise.render.lua.LuaPolicy;
import sadvise.render.text.PolicyPreviewText;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.settings.NearestWord;
import sadvise.system.NameService;
import sadvise.system.TextFile;
import sadvise.system.UnixGroup;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.Terminal;

@Command(
        name = "policy",
        description = "Check, preview or export a site's soft limits.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {PolicyCommand.Check.class, PolicyCommand.Preview.class, PolicyCommand.Export.class},
        footerHeading = "%nExamples:%n",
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

    private static Set<String> named(Policy policy, Function<JobSelector, Set<String>> names) {
        return policy.limits().stream()
                .flatMap(limit -> Stream.of(limit.appliesTo(), limit.exempt()))
                .map(names)
                .flatMap(Set::stream)
                .collect(Collectors.toCollection(TreeSet::new));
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
            List<String> doubts = doubts(site, session);
            doubts.forEach(terminal::note);
            return doubts.isEmpty() ? OK : WARNINGS;
        }

        private static String summary(Limit limit) {
            Limit.Escalation then = limit.escalation();
            return limit.name() + ": " + limit.action().label()
                    + (then == null ? "" : ", then " + then.to().label() + " after " + then.after())
                    + (limit.from() == null ? "" : ", from " + limit.from())
                    + (limit.until() == null ? "" : ", until " + limit.until());
        }

        private static List<String> doubts(SiteConfig site, CommandSession session) throws InputException {
            List<String> doubts = new ArrayList<>();
            Policy policy = site.policy();
            if (!policy.limits().isEmpty() && site.serviceSocket() == null) {
                doubts.add("limits need the site's service, and there is no service_socket");
            }
            for (String group : named(policy, JobSelector::groups)) {
                if (NameService.group(group).isEmpty()) {
                    doubts.add("this machine knows no group \"" + group + "\"");
                }
            }
            for (String user : named(policy, JobSelector::users)) {
                try {
                    NameService.user(user);
                } catch (InputException e) {
                    doubts.add("this machine knows no user \"" + user + "\"");
                }
            }
            try {
                Path described = site.cluster();
                Cluster cluster = described != null
                        ? ClusterFiles.read(List.of(described), null).cluster()
                        : ClusterSnapshot.fetch(session.slurm()).toCluster();
                List<String> partitions =
                        cluster.partitions().stream().map(Partition::name).toList();
                named(policy, JobSelector::partitions).stream()
                        .filter(name -> !partitions.isEmpty() && !partitions.contains(name))
                        .forEach(name -> doubts.add(
                                "the cluster has no partition \"" + name + "\"" + NearestWord.hint(name, partitions)));
            } catch (SlurmException e) {
                session.terminal().note("partition names were not checked: " + e.getMessage());
            }
            return doubts;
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
            sources.refuseSinceOnFiles(since);
            Cluster cluster = sources.clusterIfAny(session, terminal::note);
            List<Run> log = new ArrayList<>(sources.savedRuns(session));
            if (sources.isLive()) {
                new Sacct(session.slurm())
                        .runs(
                                sources.user,
                                LocalTimes.since(Objects.requireNonNullElse(since, "30d"), terminal.clock()),
                                terminal.clock().instant().plusSeconds(60),
                                log::add)
                        .notes()
                        .forEach(terminal::note);
            }
            log.removeIf(run -> sources.user != null && !run.user().equals(sources.user));
            boolean byGroup = !named(site.policy(), JobSelector::groups).isEmpty();
            PolicyPreview preview =
                    new PolicyPreview(site.policy(), cluster, site.preferences().ruleSettings(), session.advisor());
            preview.run(log, name -> byGroup ? withGroups(name) : User.named(name));
            terminal.out()
                    .print(PolicyPreviewText.of(
                            preview,
                            site.policy(),
                            log.stream().map(Run::user).distinct().count(),
                            terminal.style()));
            return OK;
        }

        private static User withGroups(String name) {
            try {
                return Associations.NONE.toUser(name, NameService.user(name).groups());
            } catch (InputException goneOrFromElsewhere) {
                return User.named(name);
            }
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
            SourceOptions sources = new SourceOptions();
            sources.clusterFiles = clusterFiles;
            Map<String, UnixGroup> groups = new HashMap<>();
            for (String name : named(policy, JobSelector::groups)) {
                NameService.group(name)
                        .ifPresentOrElse(
                                group -> groups.put(name, group),
                                () -> session.terminal()
                                        .note("this machine knows no group \"" + name + "\", so it matches nobody"));
            }
            LuaPolicy lua = LuaPolicy.of(policy, sources.cluster(session), groups);
            session.terminal().out().print(lua.text());
            lua.leftOut().forEach(line -> session.terminal().note("left out " + line));
            return OK;
        }
    }
}

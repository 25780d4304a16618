package sadvise.analysis.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.cluster.Qos;
import sadvise.config.SiteConfig;
import sadvise.config.WatchConfig;
import sadvise.context.ClusterFiles;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.LimitCondition;
import sadvise.policy.Policy;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.ClusterSnapshot;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.settings.NearestWord;
import sadvise.system.NameService;

/** Finds what is doubtful in a valid site config: names that this machine or cluster does not know, and limits with no service. */
public final class SiteConfigChecker {
    private SiteConfigChecker() {}

    public static List<String> warnings(SiteConfig site, CommandSession session) throws InputException {
        List<String> warnings = new ArrayList<>();
        Policy policy = site.policy();
        if (!policy.limits().isEmpty() && site.serviceSocket() == null) {
            warnings.add("limits need the site's service, and there is no service_socket");
        }
        JobSelector admins = new JobSelector(site.admins(), site.adminGroups(), Set.of(), Set.of(), Set.of());
        try {
            findUnknown(
                    Stream.of(selectors(policy), selectors(site.watch()), List.of(admins))
                            .flatMap(List::stream)
                            .toList(),
                    site,
                    session.slurm(),
                    warnings);
        } catch (SlurmException e) {
            session.terminal()
                    .note("the names of partitions, QOS and accounts were not all checked: " + e.getMessage());
        }
        for (Limit limit : policy.limits()) {
            if (limit.conditions().stream()
                    .anyMatch(each -> each instanceof LimitCondition.MaxUnused unused
                            && unused.within().compareTo(site.historyWindow()) > 0)) {
                warnings.add(
                        "the limit \"" + limit.name() + "\" counts unused hours further back than history is read");
            }
        }
        return warnings;
    }

    /** The names in the watches' exemptions and partition that are not known here. */
    public static List<String> unknownInWatch(SiteConfig site, SlurmCommands slurm) throws InputException {
        return unknownIn(selectors(site.watch()), site, slurm);
    }

    /** The names in some selectors that are not known here. */
    public static List<String> unknownIn(List<JobSelector> named, SiteConfig site, SlurmCommands slurm)
            throws InputException {
        List<String> warnings = new ArrayList<>();
        findUnknown(named, site, slurm, warnings);
        return warnings;
    }

    /** The users, groups, accounts, partitions or QOS that the limits name. */
    public static Set<String> namesIn(Policy policy, Function<JobSelector, Set<String>> names) {
        return namesIn(selectors(policy), names);
    }

    /** What was found before Slurm failed stays in the list. */
    private static void findUnknown(
            List<JobSelector> named, SiteConfig site, SlurmCommands slurm, List<String> warnings)
            throws InputException {
        for (String group : namesIn(named, JobSelector::groups)) {
            if (NameService.group(group).isEmpty()) {
                warnings.add("this machine knows no group \"" + group + "\"");
            }
        }
        for (String user : namesIn(named, JobSelector::users)) {
            try {
                NameService.user(user);
            } catch (InputException e) {
                warnings.add("this machine knows no user \"" + user + "\"");
            }
        }
        if (!namesIn(named, JobSelector::accounts).isEmpty()) {
            warnings.addAll(unknown(named, JobSelector::accounts, "account", Associations.allAccounts(slurm)));
        }
        if (named.stream()
                .allMatch(each -> each.partitions().isEmpty() && each.qos().isEmpty())) {
            return;
        }
        Path described = site.cluster();
        Cluster cluster = described != null
                ? ClusterFiles.read(List.of(described), null).cluster()
                : ClusterSnapshot.fetch(slurm).toCluster();
        warnings.addAll(unknown(
                named,
                JobSelector::partitions,
                "partition",
                cluster.partitions().stream().map(Partition::name).toList()));
        warnings.addAll(unknown(
                named,
                JobSelector::qos,
                "QOS",
                cluster.qos().stream().map(Qos::name).toList()));
    }

    /** @param known empty when the cluster does not say */
    private static List<String> unknown(
            List<JobSelector> named, Function<JobSelector, Set<String>> names, String what, List<String> known) {
        return namesIn(named, names).stream()
                .filter(name -> !known.isEmpty() && !known.contains(name))
                .map(name -> "the cluster has no " + what + " \"" + name + "\"" + NearestWord.hint(name, known))
                .toList();
    }

    private static List<JobSelector> selectors(Policy policy) {
        return policy.limits().stream()
                .flatMap(limit -> Stream.of(limit.appliesTo(), limit.exempt()))
                .toList();
    }

    private static List<JobSelector> selectors(WatchConfig watch) {
        WatchConfig.LoginNodes login = watch.login();
        Set<String> partitions = login.partition().isEmpty() ? Set.of() : Set.of(login.partition());
        return List.of(
                watch.jobs().exempt(), new JobSelector(login.exemptUsers(), Set.of(), Set.of(), partitions, Set.of()));
    }

    private static Set<String> namesIn(List<JobSelector> selectors, Function<JobSelector, Set<String>> names) {
        return selectors.stream().map(names).flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new));
    }
}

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
import sadvise.context.ClusterFiles;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.policy.JobSelector;
import sadvise.policy.Limit;
import sadvise.policy.LimitCondition;
import sadvise.policy.Policy;
import sadvise.scheduler.slurm.Associations;
import sadvise.scheduler.slurm.ClusterSnapshot;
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
        for (String group : namesIn(policy, JobSelector::groups)) {
            if (NameService.group(group).isEmpty()) {
                warnings.add("this machine knows no group \"" + group + "\"");
            }
        }
        for (String user : namesIn(policy, JobSelector::users)) {
            try {
                NameService.user(user);
            } catch (InputException e) {
                warnings.add("this machine knows no user \"" + user + "\"");
            }
        }
        try {
            Path described = site.cluster();
            Cluster cluster = described != null
                    ? ClusterFiles.read(List.of(described), null).cluster()
                    : ClusterSnapshot.fetch(session.slurm()).toCluster();
            warnings.addAll(unknown(
                    policy,
                    JobSelector::partitions,
                    "partition",
                    cluster.partitions().stream().map(Partition::name).toList()));
            warnings.addAll(unknown(
                    policy,
                    JobSelector::qos,
                    "QOS",
                    cluster.qos().stream().map(Qos::name).toList()));
            if (!namesIn(policy, JobSelector::accounts).isEmpty()) {
                warnings.addAll(
                        unknown(policy, JobSelector::accounts, "account", Associations.allAccounts(session.slurm())));
            }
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

    /** @param known empty when the cluster does not say */
    private static List<String> unknown(
            Policy policy, Function<JobSelector, Set<String>> names, String what, List<String> known) {
        return namesIn(policy, names).stream()
                .filter(name -> !known.isEmpty() && !known.contains(name))
                .map(name -> "the cluster has no " + what + " \"" + name + "\"" + NearestWord.hint(name, known))
                .toList();
    }

    /** The users, groups, accounts, partitions or QOS that the limits name. */
    public static Set<String> namesIn(Policy policy, Function<JobSelector, Set<String>> names) {
        return policy.limits().stream()
                .flatMap(limit -> Stream.of(limit.appliesTo(), limit.exempt()))
                .map(names)
                .flatMap(Set::stream)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}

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
import sadvise.config.SiteConfig;
import sadvise.context.ClusterFiles;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.policy.JobSelector;
import sadvise.policy.Policy;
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
            List<String> partitions =
                    cluster.partitions().stream().map(Partition::name).toList();
            namesIn(policy, JobSelector::partitions).stream()
                    .filter(name -> !partitions.isEmpty() && !partitions.contains(name))
                    .forEach(name -> warnings.add(
                            "the cluster has no partition \"" + name + "\"" + NearestWord.hint(name, partitions)));
        } catch (SlurmException e) {
            session.terminal().note("partition names were not checked: " + e.getMessage());
        }
        return warnings;
    }

    /** The users, groups or partitions that the limits name. */
    public static Set<String> namesIn(Policy policy, Function<JobSelector, Set<String>> names) {
        return policy.limits().stream()
                .flatMap(limit -> Stream.of(limit.appliesTo(), limit.exempt()))
                .map(names)
                .flatMap(Set::stream)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}

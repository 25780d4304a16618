package sadvise.rule;

import java.util.List;
import java.util.stream.Stream;
import sadvise.rule.cluster.ClusterRules;
import sadvise.rule.cluster.PartitionFaster;
import sadvise.rule.history.HistoryRules;
import sadvise.rule.profile.ProfileRule;
import sadvise.rule.script.ScriptRules;

/** Every name that a finding can have, for {@code mute}, {@code explain} and a limit's {@code rules}. */
public final class RuleNames {
    /** What {@code check} reports of the site's limits. */
    public static final String SITE_LIMIT = "site-limit";

    /** What {@code check} finds on the disk, which the host never reads. */
    public static final String OUTPUT_DIRECTORY = "output-directory";

    public static final List<String> ALL = Stream.concat(
                    Stream.<List<? extends Rule<?>>>of(ClusterRules.ALL, HistoryRules.ALL, ScriptRules.ALL)
                            .flatMap(List::stream)
                            .map(Rule::name),
                    Stream.of(ProfileRule.NAME, PartitionFaster.NAME, SITE_LIMIT, OUTPUT_DIRECTORY))
            .toList();

    private RuleNames() {}
}
